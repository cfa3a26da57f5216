#include "core/query/view/column_edits.h"

#include <algorithm>

#include "core/query/view/field_identity.h"

namespace tracepivot {
namespace {

bool NamesLatency(std::string_view column) {
  std::string name = Lower(column);
  std::erase_if(name, [](char letter) { return !IsAsciiLetter(letter); });
  const auto words = {"latency",   "duration", "elapsed",   "responsetime", "requesttime",
                      "timetaken", "ttfb",     "roundtrip", "delay"};
  return std::ranges::any_of(words, [&name](const char* word) { return name.contains(word); });
}

// A log does not say how its columns aggregate, and a sum of latencies answers no question.
// Returns whether there are any.
bool AverageLatencies(View& view, const ViewPlan& plan) {
  bool has_any = false;
  for (const PlannedField& planned : plan.columns) {
    const DataColumnPtr column = plan.table().FindColumn(planned.info.column.value_or(""));
    if (!column || planned.info.aggregation != Aggregation::kSum || planned.info.sort_index ||
        planned.field.aggregation != Aggregation::kDefault ||
        column->configuration.aggregation != Aggregation::kDefault ||
        !NamesLatency(column->configuration.name)) {
      continue;
    }
    has_any = true;
    for (Field& field : view.columns) {
      if (field == planned.field) field.aggregation = Aggregation::kAvg;
    }
  }
  return has_any;
}

}  // namespace

void CopyValue(const Field& from, Field& to) {
  to.formula = from.formula;
  to.variant = from.variant;
  to.aggregation = from.aggregation;
}

void SetColumnsOfKeyHidden(View& view, const Names& names, const Field& key, bool hidden) {
  const FieldIdentity identity = IdentityOf(key, names);
  for (Field& column : view.columns) {
    // The median of a key still says something, and so does its change.
    const bool is_plain =
        column.aggregation == Aggregation::kDefault && column.compare == Comparison::kNone;
    if (is_plain && IdentityOf(column, names).HasRowsOf(identity)) column.hidden = hidden;
  }
}

void FitColumnsToNewKey(View& view, const ViewPlan& plan, const Field& key, bool had_keys) {
  const auto is_count = [&plan](const Field& field) {
    return IdentityOf(field, plan.names).subject == "count()";
  };
  if (!had_keys && std::ranges::none_of(view.columns, is_count)) {
    view.columns.insert(view.columns.begin(), "count()");
  }
  if (view.groups.empty()) {
    // The rows of a log are events, so the commonest group comes first.
    const bool is_log = AverageLatencies(view, plan) || plan.table().roles().start;
    if (is_log && view.sort.empty()) view.sort = {Descending("count()")};
  }
  const std::vector<Field> before = view.columns;
  SetColumnsOfKeyHidden(view, plan.names, key, true);
  if (std::ranges::all_of(view.columns, &Field::hidden)) view.columns = before;
}

}  // namespace tracepivot
