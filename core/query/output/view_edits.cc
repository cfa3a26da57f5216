#include "core/query/output/view_edits.h"

#include <algorithm>
#include <utility>

#include "core/query/charts/chart_value.h"
#include "core/query/output/run_values.h"
#include "core/query/view/comparison_edits.h"
#include "core/query/view/stack_transforms.h"

namespace tracepivot {
namespace {

std::string SpellValue(Number value, const Meaning& meaning) {
  const std::string raw = RawText(value, meaning);
  return meaning.type == kTextType || meaning.type == kPathType ? SpellText(raw) : raw;
}

std::string TestOfValue(const std::string& operand, Number value, const Meaning& meaning,
                        bool exclude) {
  if (value.is_null()) return Concat(operand, exclude ? " is not null" : " is null");
  const std::string literal = SpellValue(value, meaning);
  if (!exclude) return Concat(operand, " = ", literal);
  return Concat("(", operand, " != ", literal, " or ", operand, " is null)");
}

std::string TestOfKey(const Pivot& pivot, NodeId group, bool exclude) {
  const GroupTree& tree = pivot.tree();
  const GroupTree::Node& node = tree[group];
  const std::string& operand = pivot.plan().keys[node.level].operand;
  const Meaning meaning = tree.KeyMeaning(node.level);
  if (!tree.IsFrame(group)) {
    return TestOfValue(operand, {node.key, meaning.type.is_real}, meaning, exclude);
  }
  std::string arguments = operand;
  for (const std::string_view frame : FramesOf(node.key.code(), meaning.hierarchy)) {
    arguments += ", " + SpellText(frame);
  }
  if (!tree.level(node.level).nests()) {
    return Concat("callers(", arguments, exclude ? ") is null" : ") is not null");
  }
  const std::string test = Concat("starts_with(", arguments, ")");
  return exclude ? Concat("not coalesce(", test, ", false)") : test;
}

std::string TestOfColumn(const Pivot& pivot, uint32_t column) {
  const Spread& spread = *pivot.tree().atoms().spread();
  const std::string& operand = pivot.plan().spread->operand;
  const auto value_of = [&spread](const Spread::Column& chosen) {
    return Number(chosen.value, spread.meaning().type.is_real);
  };
  if (!spread.columns()[column].is_other()) {
    return TestOfValue(operand, value_of(spread.columns()[column]), spread.meaning(), false);
  }
  std::vector<std::string> shown;
  for (const Spread::Column& other : std::span(spread.columns()).first(column)) {
    shown.push_back(SpellValue(value_of(other), spread.meaning()));
  }
  return Concat("not ", operand, " in (", Join(shown, ", "), ")");
}

struct Test {
  std::string text;
  bool is_about_regions = false;
};

// All that the rows of a group pass, or of its cell in a column of the spread.
std::vector<Test> TestsOf(const Pivot& pivot, NodeId group, std::optional<uint32_t> column) {
  const ViewPlan& plan = pivot.plan();
  const GroupTree& tree = pivot.tree();
  std::vector<Test> tests(plan.keys.size());
  for (; group != kRootNode; group = tree.Parent(group)) {
    Test& test = tests[tree[group].level];
    if (!test.text.empty()) continue;
    test = {TestOfKey(pivot, group, false), IsAboutRegions(plan.keys[tree[group].level].expr)};
  }
  bool focus_applies = plan.view.focus.has_value();
  for (size_t level = 0; level < tests.size(); ++level) {
    if (plan.keys[level].expr->type() == kPathType && std::exchange(focus_applies, false) &&
        tests[level].text.empty()) {
      tests[level].text = plan.keys[level].operand + " is not null";
    }
  }
  std::erase_if(tests, [](const Test& test) { return test.text.empty(); });
  if (column) tests.push_back({TestOfColumn(pivot, *column), IsAboutRegions(plan.spread->expr)});
  return tests;
}

std::optional<std::string> FilterForCell(const Pivot& pivot, NodeId group, uint32_t column,
                                         bool exclude) {
  std::vector<std::string> texts;
  for (Test& test : TestsOf(pivot, group, column)) {
    if (test.is_about_regions) return std::nullopt;
    texts.push_back(std::move(test.text));
  }
  const std::string all = Join(texts, " and ");
  return Narrowed(pivot.plan().view.filter,
                  exclude ? Concat("not coalesce(", all, ", false)") : all);
}

// The filter and the tests may use names that the view's keys and columns gave.
void KeepNames(const ViewPlan& from, View& to) {
  std::vector<Field> fields;
  const auto add_key = [&fields](const PlannedField& key) {
    if (!IsAboutRegions(key.expr)) fields.push_back(key.field);
  };
  std::ranges::for_each(from.keys, add_key);
  if (from.spread) add_key(*from.spread);
  if (from.run) add_key(*from.run);
  fields.insert(fields.end(), from.view.columns.begin(), from.view.columns.end());
  for (const Field& field : fields) {
    const Result<ParsedFormula> parsed = ParseFormula(field.formula);
    if (!parsed || parsed->name.empty()) continue;
    if (std::ranges::contains(to.definitions, parsed->name, &Definition::name)) continue;
    to.definitions.push_back(
        {parsed->name, field.label, field.formula.substr(0, parsed->root.span.end)});
  }
}

// Whether `test` is the whole of a filter's `part`, or one of the conditions that `and` joins
// there.
bool Demands(std::string_view filter, const Syntax& part, std::string_view test) {
  if (filter.substr(part.span.begin, part.span.end - part.span.begin) == test) return true;
  return part.type == Syntax::Type::kOperator && part.text == "and" &&
         std::ranges::any_of(part.arguments,
                             [&](const Syntax& each) { return Demands(filter, each, test); });
}

}  // namespace

std::string Narrowed(const std::string& filter, const std::string& test) {
  const Result<ParsedFormula> parsed = ParseFormula(filter);
  if (!parsed) return test;  // The view has been planned, so its filter can only be empty.
  const Syntax& root = parsed->root;
  std::string body = filter.substr(0, root.span.end);
  if (Demands(filter, root, test)) return body;
  const bool is_loose = root.type == Syntax::Type::kOperator && root.text == "or" &&
                        root.span.end == root.arguments.back().span.end;
  return is_loose ? Concat("(", body, ") and ", test) : Concat(body, " and ", test);
}

Result<std::optional<std::string>> FilterFor(Pivot& pivot, uint32_t line, int32_t column,
                                             bool exclude) {
  TP_ASSIGN_OR_RETURN(const Pivot::Line at, pivot.LineAt(line));
  const ViewPlan& plan = pivot.plan();
  if (column < 0) {
    if (at.row || at.group == kRootNode) return std::nullopt;
    if (IsAboutRegions(plan.keys[pivot.tree()[at.group].level].expr)) return std::nullopt;
    return Narrowed(plan.view.filter, TestOfKey(pivot, at.group, exclude));
  }
  if (std::cmp_greater_equal(column, plan.columns.size())) {
    return Fail(ErrorCode::kView, "The view has no column ", column, ".");
  }
  const PlannedField& field = plan.columns[column];
  if (field.info.spread_index && !at.row) {
    return FilterForCell(pivot, at.group, *field.info.spread_index, exclude);
  }
  const Result<ExprPtr> of_row =
      Binder(plan.names, pivot.cache().exprs).Bind(field.operand, {Level::kRow});
  if (!of_row || field.field.compare != Comparison::kNone) return std::nullopt;
  if (!at.row && field.info.aggregation != Aggregation::kUnique) return std::nullopt;
  const ExprPtr& source = at.row ? *of_row : field.expr;
  const Number value = pivot.Evaluate(source, {&at, 1}).Get(0);
  if (!at.row && value.is_null()) return std::nullopt;
  return Narrowed(plan.view.filter, TestOfValue(field.operand, value, source->meaning, exclude));
}

Result<View> DrillDown(Pivot& pivot, uint32_t line, std::optional<uint32_t> column) {
  TP_ASSIGN_OR_RETURN(const Pivot::Line at, pivot.LineAt(line));
  const ViewPlan& plan = pivot.plan();
  if (column && *column >= plan.columns.size()) {
    return Fail(ErrorCode::kView, "The view has no column ", *column, ".");
  }
  View view{.table = plan.view.table,
            .definitions = plan.view.definitions,
            .filter = plan.view.filter,
            .range = plan.view.range,
            .during = plan.view.during};
  view.lookups = plan.view.lookups;
  KeepNames(plan, view);
  const std::string kept = TestOfKeptRows(plan);
  if (!kept.empty()) view.filter = Narrowed(view.filter, kept);
  const auto cell = column ? plan.columns[*column].info.spread_index : std::nullopt;
  for (const Test& test : TestsOf(pivot, at.group, cell)) {
    std::string& narrowed = test.is_about_regions ? view.during->keep : view.filter;
    narrowed = Narrowed(narrowed, test.text);
  }
  return view;
}

View ComparisonOf(const ViewPlan& plan) {
  View view = plan.view;
  const auto compares = [](const Field& field) { return field.compare != Comparison::kNone; };
  if (plan.run && !VerdictOf(plan)) return ComparisonOfRuns(plan);
  if (std::ranges::any_of(view.columns, compares)) return view;

  const std::vector<const PlannedField*> measures = MeasuresOf(plan);
  Field main = measures.empty() ? Field("count()") : measures.front()->field;
  if (measures.empty()) view.columns.push_back(main);
  CompareColumn(view, measures.empty() ? view.columns.size() - 1 : measures.front()->info.index);
  main.compare = Comparison::kChange;
  main.descending = main.absolute = true;
  view.sort = {std::move(main)};
  return view;
}

}  // namespace tracepivot
