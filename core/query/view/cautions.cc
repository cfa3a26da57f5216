#include "core/query/view/cautions.h"

#include <algorithm>
#include <utility>

#include "core/query/formula/aggregate_calls.h"
#include "core/query/output/format.h"
#include "core/query/view/idle_range.h"
#include "core/query/view/view_plan.h"
#include "core/table/markers.h"

namespace tracepivot {
namespace {

std::string CountText(RowId count) { return Format(int64_t{count}, {kIntegerType}); }
std::string TimeText(int64_t nanos) { return Format(nanos, {kDurationType}); }

const LeftOutRows* LeftOutRowsOf(const DataColumnPtr& column) {
  return column ? dynamic_cast<const LeftOutRows*>(column->values.projection.get()) : nullptr;
}

class CautionFinder {
 public:
  CautionFinder(const ViewPlan& plan, const QueryInput& input)
      : plan_(plan), view_(plan.view), input_(input) {}

  std::vector<Caution> Find() && {
    for (const DataColumnPtr& column : plan_.table().columns()) {
      if (const LeftOutRows* rows = LeftOutRowsOf(column)) CheckLeftOut(*column, *rows);
    }
    if (view_.range || view_.baseline_range) CheckRanges();
    CheckSelf();
    return std::move(found_);
  }

 private:
  // Returns the view for the remedy to change.
  View& Add(std::string notice, std::string remedy = {}) {
    return found_.emplace_back(std::move(notice), std::move(remedy), view_).view;
  }

  [[nodiscard]] bool compares_files() const {
    return plan_.is_compared() && plan_.names.baseline != plan_.names.main;
  }

  [[nodiscard]] bool Shows(Op op) const {
    return std::ranges::any_of(plan_.columns,
                               [op](const PlannedField& column) { return Uses(*column.expr, op); });
  }

  // The filter less its term `not COLUMN`, if it has one.
  [[nodiscard]] std::optional<std::string> FilterWithout(const DataColumn& column) const {
    const Result<ParsedFormula> parsed = ParseFormula(view_.filter);
    if (!parsed) return std::nullopt;
    const auto is_operator = [](const Syntax& node, std::string_view text) {
      return node.type == Syntax::Type::kOperator && node.text == text;
    };
    const Syntax& root = parsed->root;
    const auto terms = is_operator(root, "and") ? std::span(root.arguments) : std::span(&root, 1);
    std::vector<std::string> others;
    for (const Syntax& term : terms) {
      const bool negates_name =
          is_operator(term, "not") && term.arguments[0].type == Syntax::Type::kName;
      const std::optional<NamedColumn> named =
          negates_name ? plan_.names.Find(term.arguments[0].text, Side::kMain, true) : std::nullopt;
      if (named && named->column.get() == &column) continue;
      others.push_back(view_.filter.substr(term.span.begin, term.span.end - term.span.begin));
    }
    if (others.size() == terms.size()) return std::nullopt;
    return Join(others, " and ");
  }

  void CheckLeftOut(const DataColumn& column, const LeftOutRows& rows) {
    const std::string& name = column.configuration.name;
    const LeftOutRows* theirs =
        compares_files() ? LeftOutRowsOf(plan_.names.baseline->FindColumn(name)) : nullptr;
    const RowId in_baseline = theirs == nullptr ? 0 : theirs->count();
    if (rows.count() == 0 && in_baseline == 0) return;
    if (std::optional<std::string> filter = FilterWithout(column)) {
      const std::string notice = Concat(
          rows.what(), " are left out: ", CountText(rows.count()), " in this trace",
          in_baseline > 0 ? Concat(", and ", CountText(in_baseline), " in the baseline") : "", ".");
      Add(notice, "Include them").filter = std::move(*filter);
    } else if (rows.count() == 0) {
      // A preset has the filter `not COLUMN` only if the main side has such rows, so here it
      // lets the baseline's through.
      const std::string notice = Concat(
          rows.what(), " count here, and only the baseline has any: ", CountText(in_baseline), ".");
      Add(notice, "Leave them out").filter = Trim(view_.filter).empty()
                                                 ? Concat("not ", name)
                                                 : Concat("(", view_.filter, ") and not ", name);
    }
  }

  void CheckRanges() {
    const std::optional<TimeRange>& range = view_.range;
    const std::optional<TimeRange>& baseline_range = view_.baseline_range;
    if (!plan_.table().roles().start) {
      Add("This table has no times, so the range does not apply: all its rows count.");
      return;
    }
    if (range && compares_files() && !baseline_range) CheckBaselineCrop(*range);
    const bool follows = FollowsRange(plan_.having) ||
                         std::ranges::any_of(plan_.columns, FollowsRange, &PlannedField::expr);
    if (!follows) return;
    if (range) CheckIdle("The range", &View::range, *range, plan_.trace_duration);
    if (baseline_range) {
      CheckIdle("The baseline's range", &View::baseline_range, *baseline_range,
                compares_files() ? input_.baseline.trace_duration : plan_.trace_duration);
    }
  }

  void CheckIdle(std::string_view name, std::optional<TimeRange> View::* member, TimeRange range,
                 int64_t trace_duration) {
    const std::string notice = NoticeOfIdleRange(name, range, trace_duration);
    if (notice.empty()) return;
    Add(notice, "Fit it to the trace").*member = FitToTrace(range, trace_duration);
  }

  void CheckBaselineCrop(TimeRange range) {
    const int64_t length = input_.baseline.trace_duration;
    const int64_t inside = range.Overlap(0, length);
    if (inside == length && range.Overlap(0, plan_.trace_duration) == plan_.trace_duration) return;
    const std::string notice =
        Concat("The range applies to the baseline too, which is ", TimeText(length),
               " long: ", inside == 0 ? "none" : TimeText(inside), " of it is compared with ",
               TimeText(range.Overlap(0, plan_.trace_duration)), " of this trace.");
    Add(notice, "Compare whole traces").range.reset();
  }

  void CheckSelf() {
    const auto is_bottom_up = [](const PlannedField& key) {
      return key.expr->op == Op::kColumn &&
             key.expr->meaning.hierarchy.order == PathOrder::kInverted;
    };
    if (!input_.is_on_screen || !Shows(Op::kSelf)) return;
    if (std::ranges::none_of(plan_.keys, is_bottom_up)) return;
    Add("Bottom up, a top line's whole value is the frame's own. A column of `self()` has the rows "
        "whose outermost caller is the line.");
  }

  const ViewPlan& plan_;
  const View& view_;
  const QueryInput& input_;
  std::vector<Caution> found_;
};

}  // namespace

std::vector<Caution> FindCautions(const ViewPlan& plan, const QueryInput& input) {
  return CautionFinder(plan, input).Find();
}

Result<ExprPtr> TestOfOneMeasure(const ExprPtr& value, const Table& table, ExprBuilder& build) {
  // A spread by the counter's name, say, leaves one measure in each cell of a mixed group.
  if (value->op == Op::kCell || UsesRuns(*value)) return nullptr;
  std::vector<ExprPtr> aggregates;
  CollectAggregates(value, aggregates);
  ExprBuilder::Args tests;
  for (const ExprPtr& aggregate : aggregates) {
    const bool counts = aggregate->aggregate == AggregateOp::kCount ||
                        aggregate->aggregate == AggregateOp::kDistinct;
    if (counts) return nullptr;
    const auto* mixed = dynamic_cast<const MixedMeasures*>(aggregate->args[0]->projection.get());
    if (mixed == nullptr) return nullptr;
    const ExprPtr measures = build.Column(mixed->measures(), "measure");
    TP_ASSIGN_OR_RETURN(
        const ExprPtr measure,
        BuildAggregate(build, table, {"unique", {measures}, nullptr, aggregate->side}));
    TP_ASSIGN_OR_RETURN(const ExprPtr rows,
                        BuildAggregate(build, table, {"count", {}, nullptr, aggregate->side}));
    TP_ASSIGN_OR_RETURN(const ExprPtr lacks_one, build.Apply("is null", {measure}));
    TP_ASSIGN_OR_RETURN(const ExprPtr has_rows,
                        build.Apply(">", {rows, build.Constant(0, kIntegerType, "0")}));
    TP_ASSIGN_OR_RETURN(ExprPtr is_mixed, build.Apply("and", {lacks_one, has_rows}));
    if (aggregate->side == Side::kBaseline)
      is_mixed = build.Scope(Op::kBaseline, "baseline", is_mixed);
    TP_ASSIGN_OR_RETURN(tests.emplace_back(), build.Apply("not", {is_mixed}));
  }
  if (tests.empty()) return nullptr;
  return build.Apply("and", std::move(tests));
}

}  // namespace tracepivot
