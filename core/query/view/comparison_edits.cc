#include "core/query/view/comparison_edits.h"

#include <algorithm>
#include <utility>

#include "core/query/view/column_edits.h"

namespace tracepivot {
namespace {

// It goes by the spelling, since without a baseline such a test is planned as an empty column.
bool IsTestOfRuns(const Field& field) {
  const Result<ParsedFormula> parsed = ParseFormula(field.formula);
  if (!parsed || parsed->root.type != Syntax::Type::kCall) return false;
  const std::string& function = parsed->root.text;
  return function == "significant" || function == "p_value" || function == "margin_of_error";
}

// Undoes ComparisonOfRuns(), which puts its statistics before the view's columns and hides those.
void DropStatistics(View& view, const Names& names) {
  const auto is_call_of = [&names](const Field& field,
                                   std::initializer_list<std::string_view> functions) {
    const std::string subject = IdentityOf(field, names).subject;
    return std::ranges::contains(functions, std::string_view(subject).substr(0, subject.find('(')));
  };
  const auto is_verdict = [&](const Field& field) { return is_call_of(field, {"significant"}); };
  const auto is_statistic = [&](const Field& field) {
    return is_verdict(field) || is_call_of(field, {"p_value", "margin_of_error"}) ||
           (field.compare != Comparison::kNone && is_call_of(field, {"per_run", "run_stddev"}));
  };
  if (std::ranges::none_of(view.columns, is_verdict)) return;
  std::erase_if(view.columns, is_statistic);
  std::erase_if(view.sort, is_statistic);
  if (!std::ranges::all_of(view.columns, &Field::hidden)) return;
  for (Field& column : view.columns) column.hidden = false;
  for (const Field& key : view.groups) SetColumnsOfKeyHidden(view, names, key, true);
  const auto first = std::ranges::find(view.columns, false, &Field::hidden);
  if (!view.sort.empty() || first == view.columns.end()) return;
  CopyValue(*first, view.sort.emplace_back());
  view.sort.back().descending = true;
}

}  // namespace

void CompareColumn(View& view, size_t index) {
  const Field plain = view.columns[index];
  auto place = view.columns.erase(view.columns.begin() + static_cast<ptrdiff_t>(index));
  for (const Comparison side :
       {Comparison::kChangePercent, Comparison::kChange, Comparison::kAfter, Comparison::kBefore}) {
    Field column = plain;
    column.compare = side;
    if (side == Comparison::kChangePercent) column.unit.clear();
    place = view.columns.insert(place, std::move(column));
  }
}

bool IsSideOf(const Field& field, FieldIdentity compared, const Names& names) {
  if (field.compare == Comparison::kNone || compared.compare == Comparison::kNone) return false;
  compared.compare = field.compare;
  return IdentityOf(field, names) == compared;
}

void StopComparing(View& view, const Names& names, const std::optional<FieldIdentity>& only) {
  const auto is_side = [&](const Field& field) {
    return only ? IsSideOf(field, *only, names) : field.compare != Comparison::kNone;
  };
  if (!only) {
    DropStatistics(view, names);
    std::erase_if(view.columns, IsTestOfRuns);
    std::erase_if(view.sort, IsTestOfRuns);
  }
  std::vector<Field> columns;
  for (Field column : view.columns) {
    if (is_side(column)) {
      column.compare = Comparison::kNone;
      const auto is_same = [&](const Field& kept) {
        return IdentityOf(kept, names) == IdentityOf(column, names);
      };
      if (std::ranges::any_of(columns, is_same)) continue;
    }
    columns.push_back(std::move(column));
  }
  view.columns = std::move(columns);
  for (Field& entry : view.sort) {
    if (!is_side(entry)) continue;
    entry.compare = Comparison::kNone;
    entry.absolute = false;
  }
  // Without a baseline, a chart of a change would be blank.
  for (auto* charted : {&view.chart.value, &view.chart.color}) {
    if (*charted && !only) (*charted)->compare = Comparison::kNone;
  }
}

}  // namespace tracepivot
