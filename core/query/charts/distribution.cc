#include "core/query/charts/distribution.h"

#include <algorithm>
#include <array>
#include <list>
#include <numeric>
#include <utility>

#include "core/query/charts/buckets.h"
#include "core/query/charts/chart_value.h"
#include "core/query/charts/value_counts.h"
#include "core/query/output/page.h"
#include "core/query/output/view_edits.h"
#include "core/query/pivot/key_paths.h"

namespace tracepivot {
namespace {

constexpr std::array<uint32_t, 2> kMarkedPercents = {50, 95};
constexpr uint32_t kMinValueBuckets = 4;
constexpr int64_t kSecond = 1'000'000'000;

// A value that a range clips would change under the brush that selects it.
bool IsSteadyAmount(const Projection& values) {
  const Kind kind = values.type().kind;
  return (kind == Kind::kNumber || kind == Kind::kPercent) && !values.UsesRange();
}

// The column that the view's main measure adds up, or else the table's first amount.
Result<Field> DefaultValue(const ViewPlan& plan) {
  for (const PlannedField* measure : MeasuresOf(plan)) {
    const Expr* value = measure->expr.get();
    if (value->op == Op::kBaseline || value->aggregate == AggregateOp::kUnique) continue;
    while (value->op == Op::kSelf || value->op == Op::kPerRun || value->op == Op::kCast)
      value = value->args[0].get();
    if (value->op != Op::kAggregate || value->args.size() != 1) continue;
    const Expr& input = *value->args[0];
    if (!input.projection || !IsSteadyAmount(*input.projection)) continue;
    // In a plain list of rows, the first number may be a status code as well as an amount.
    if (!plan.keys.empty() || measure->info.sort_index || input.type().has_unit()) {
      return Field(input.spelling);
    }
  }
  for (const bool needs_unit : {true, false}) {
    for (const DataColumnPtr& column : plan.table().columns()) {
      const ProjectionPtr& values = column->values.projection;
      if (!values || !IsSteadyAmount(*values) || values->type().has_unit() != needs_unit) continue;
      if (column->configuration.aggregation == Aggregation::kUnique) continue;
      return Field(SpellName(column->configuration.name));
    }
  }
  return Fail(ErrorCode::kView, "This table has no amounts. Choose a formula to chart.");
}

// For a sampled profile: the column of its times. Such rows are instants that have a stack.
std::optional<std::string> SampleTimes(const Table& table) {
  std::optional<std::string> times;
  bool has_stacks = false;
  for (const DataColumnPtr& column : table.columns()) {
    const ProjectionPtr& values = column->values.projection;
    if (values && values == table.roles().start) times = SpellName(column->configuration.name);
    has_stacks |= values && values->type() == kPathType;
  }
  return has_stacks && !table.roles().duration ? times : std::nullopt;
}

// A second, unless the profile is too short to fill two.
int64_t PeriodOf(int64_t trace_duration) {
  int64_t period = kSecond;
  while (period > 1000 && trace_duration < 2 * period) period /= 10;
  return period;
}

// Each column is a whole number of periods, so that all its cells cover the same time.
std::vector<int64_t> PeriodEdges(TimeRange window, int64_t period, uint32_t most) {
  const auto periods_before = [period](int64_t time) {
    const int64_t bounded = std::clamp(time, INT64_MIN / 8, INT64_MAX / 8);
    return (bounded / period) - (bounded % period < 0 ? 1 : 0);
  };
  const int64_t first = periods_before(window.start);
  const int64_t count = periods_before(window.end - 1) + 1 - first;
  const int64_t stride = (count + most - 1) / most;
  std::vector<int64_t> edges;
  for (int64_t i = 0; i < count + stride; i += stride) edges.push_back((first + i) * period);
  return edges;
}

std::string EdgeText(Number edge, ValueType type) {
  return Format(edge, {type}, {.is_exact = type.kind != Kind::kPercent});
}

// As it is shown, "1.26ms", if a formula reads that as the same number.
std::string EdgeLiteral(Number edge, ValueType type) {
  std::string shown = ReplaceAll(EdgeText(edge, type), "µ", "u");
  std::erase_if(shown, [](char letter) { return letter == ' ' || letter == ','; });
  const Result<ParsedFormula> parsed = ParseFormula(shown);
  const bool is_same = parsed && parsed->root.type == Syntax::Type::kNumber &&
                       parsed->root.number == edge && parsed->root.number_type.SameUnit(type);
  return is_same ? shown : RawText(edge, {edge.is_real() ? kRealType : kIntegerType});
}

class DistributionBuilder {
 public:
  DistributionBuilder(Pivot& pivot, const DistributionRequest& request, DistributionResult& out)
      : pivot_(pivot), plan_(pivot.plan()), request_(request), out_(out) {}

  Steps Build() {
    co_await FindGroups();
    co_await PlanValue();
    ValueExtent extent{.is_real = out_.type.is_real};
    co_await Measure(extent);
    const std::string& scale = plan_.view.chart.scale;
    const bool suits_logarithms =
        out_.type.kind == Kind::kNumber && !out_.period && extent.HasLongTail();
    const ValueBuckets buckets(extent, WantedBuckets(),
                               scale.empty() ? suits_logarithms : scale == "log");
    DescribeBuckets(buckets);
    for (ValueCounts& each : counts_) {
      // The middle of a second says nothing.
      const bool is_marked = !out_.period && (&each == shown_ || &each == baseline_);
      const auto percents =
          std::span(kMarkedPercents).first(is_marked ? kMarkedPercents.size() : 0);
      co_await each.Count(buckets, out_.time_edges, IsShown(), percents);
    }
    AddSeries();
    co_await AddMarks(*shown_, buckets, out_.marks);
    if (baseline_ != nullptr) co_await AddMarks(*baseline_, buckets, out_.baseline_marks);
    co_return Status();
  }

 private:
  // A row's class says which top group it is in, counted from 1, and whether it is highlighted.
  static uint32_t ClassOfGroup(size_t rank) { return 2 * static_cast<uint32_t>(rank + 1); }
  static constexpr uint32_t kHighlighted = 1;

  [[nodiscard]] bool is_over_time() const { return request_.time_buckets > 0; }

  // The rows of the selected group, or else all.
  [[nodiscard]] ValueCounts::ClassTest IsShown() const {
    return [all = !chart_.highlight](uint32_t each) { return all || (each & kHighlighted) != 0; };
  }

  Steps FindGroups() {
    const GroupTree& shown = pivot_.tree();
    // A row is in several groups of a flat list of frames, or of a key about regions.
    const bool overlap =
        shown.level_count() > 0 && (IsAboutRegions(plan_.keys[0].expr) ||
                                    (shown.level(0).is_path() && !shown.level(0).nests()));
    const uint32_t top = overlap ? 0 : std::min(request_.top, kMaxDistributionGroups);
    if (is_over_time()) {
      co_await PrepareTimeChart(pivot_, request_.window, top, request_.highlight, chart_);
    } else {
      const std::span<const NodeId> groups = pivot_.order().Children(kRootNode);
      chart_.top_groups.assign_range(groups.first(std::min<size_t>(top, groups.size())));
      if (request_.highlight) chart_.highlight = co_await FindGroup(tree(), *request_.highlight);
    }
    if (chart_.highlight == kRootNode) chart_.highlight.reset();
    co_return Status();
  }

  [[nodiscard]] GroupTree& tree() const { return chart_.tree ? *chart_.tree : pivot_.tree(); }

  Result<Field> ChooseValue() {
    if (plan_.view.chart.of) return *plan_.view.chart.of;
    const std::optional<std::string> time =
        is_over_time() ? SampleTimes(plan_.table()) : std::nullopt;
    if (!time) return DefaultValue(plan_);
    const int64_t period = out_.period.emplace(PeriodOf(plan_.trace_duration));
    return Labelled(
        Concat(*time, " - bucket(", *time, ", ", EdgeLiteral(period, kDurationType), ")"),
        Concat("Time within each ",
               period == kSecond ? "second" : EdgeText(period, kDurationType)));
  }

  Status PlanValue() {
    TP_ASSIGN_OR_RETURN(Field field, ChooseValue());
    FieldPlanner planner(plan_.names, pivot_.cache().exprs);
    TP_ASSIGN_OR_RETURN(const PlannedField value, planner.PlanKey(field, Side::kMain, "chart.of"));
    if (!value.expr->type().is_numeric() || IsAboutRegions(value.expr)) {
      return Fail(ErrorCode::kView, "The chart needs a number for each row, which `",
                  Excerpt(value.info.label), "` is not.");
    }
    out_.label = value.info.label;
    out_.type = value.expr->type();
    out_.operand = value.operand;
    shown_ = AddCounts(Side::kMain, kRootNode, value.expr);
    const NodeId shown = chart_.highlight.value_or(kRootNode);
    if (&tree().GroupingOf(shown, Side::kMain) != &tree().main()) {
      shown_ = AddCounts(Side::kMain, shown, value.expr);
    }
    if (is_over_time()) {
      const uint32_t columns = std::min(request_.time_buckets, kMaxHeatMapColumns);
      out_.time_edges = out_.period ? PeriodEdges(chart_.window, *out_.period, columns)
                                    : EdgesOf(chart_.window, columns);
    } else if (plan_.is_compared()) {
      field.variant = value.info.variant.value_or("");
      const Result<PlannedField> before = planner.PlanKey(field, Side::kBaseline, "chart.of");
      const ValueType type = before ? before->expr->type() : ValueType();
      if (!type.is_numeric() || !type.SameUnit(out_.type)) return {};
      baseline_ = AddCounts(Side::kBaseline, shown, before->expr);
      out_.type.is_real |= type.is_real;
    }
    return {};
  }

  // Of all the rows of the grouping that `home` is in. That is the side's own, unless a key of that
  // group is about regions.
  ValueCounts* AddCounts(Side side, NodeId home, const ExprPtr& value) {
    const Grouping& grouping = tree().GroupingOf(home, side);
    std::vector<uint32_t> classes(grouping.atom_count());
    std::vector<AtomId> scratch;
    const auto mark = [&](NodeId group, uint32_t bits) {
      if (group == kAbsentGroup || &tree().GroupingOf(group, side) != &grouping) return;
      for (const AtomId atom : tree().AtomsOf(group, side, false, scratch)) classes[atom] |= bits;
    };
    for (size_t rank = 0; side == Side::kMain && rank < chart_.top_groups.size(); ++rank) {
      mark(chart_.top_groups[rank], ClassOfGroup(rank));
    }
    if (chart_.highlight) mark(*chart_.highlight, kHighlighted);
    return &counts_.emplace_back(grouping, tree().ContextOf(home, side).region_class, value,
                                 std::move(classes), pivot_.cache().tuning);
  }

  Steps Measure(ValueExtent& extent) {
    const bool was_real = extent.is_real;
    for (const ValueCounts& each : counts_) co_await each.Measure(extent);
    if (!was_real && (extent.is_real || extent.magnitude() > ValueBuckets::kMaxInteger)) {
      extent = {.is_real = true};
      co_await Measure(extent);
    }
    if (extent.magnitude() <= ValueBuckets::kMaxReal) co_return Status();
    co_return Fail(ErrorCode::kLimit, "The chart's values pass the limit of 1e300.");
  }

  [[nodiscard]] uint32_t WantedBuckets() const {
    int64_t wanted = request_.buckets;
    if (out_.period) {
      // Cells that are finer than the samples would show the profiler's own rhythm as stripes.
      const int64_t periods = (plan_.trace_duration / *out_.period) + 1;
      wanted = std::min<int64_t>(wanted, plan_.table().row_count() / periods);
    }
    return static_cast<uint32_t>(std::clamp<int64_t>(wanted, kMinValueBuckets, kMaxValueBuckets));
  }

  void DescribeBuckets(const ValueBuckets& buckets) {
    out_.logarithmic = buckets.is_logarithmic();
    out_.filter_start = Narrowed(plan_.view.filter, "");
    for (size_t i = 0; buckets.size() > 0 && i <= buckets.size(); ++i) {
      out_.edges.values.push_back(buckets.edge(i).ToDouble());
      out_.edges.text.push_back(EdgeText(buckets.edge(i), out_.type));
      out_.literals.push_back(EdgeLiteral(buckets.edge(i), out_.type));
    }
  }

  void AddSeries() {
    const ValueCounts& counts = counts_.front();
    out_.total = {.label = "Total", .values = counts.Cells([](uint32_t) { return true; })};
    for (size_t rank = 0; rank < chart_.top_groups.size(); ++rank) {
      const NodeId group = pivot_.order().Children(kRootNode)[rank];
      const auto is_inside = [rank](uint32_t each) {
        return (each & ~kHighlighted) == ClassOfGroup(rank);
      };
      out_.groups.push_back(
          {LabelText(pivot_.tree(), group), PathTo(pivot_.tree(), group), counts.Cells(is_inside)});
    }
    if (chart_.highlight) {
      out_.highlight = {LabelText(tree(), *chart_.highlight), PathTo(tree(), *chart_.highlight),
                        shown_->Cells(IsShown())};
    }
    if (baseline_ != nullptr)
      out_.baseline = {.label = "Baseline", .values = baseline_->Cells(IsShown())};
    const std::vector<uint32_t> totals = shown_->Totals(IsShown());
    out_.row_count = std::accumulate(totals.begin(), totals.end() - 1, 0U);
    out_.null_count = totals.back();
  }

  Steps AddMarks(const ValueCounts& side, const ValueBuckets& buckets,
                 std::vector<DistributionMark>& marks) {
    std::vector<Number> values;
    co_await side.FindPercentiles(values);
    for (size_t i = 0; i < values.size(); ++i) {
      marks.push_back({.label = i == 0 ? "median" : Concat("p", kMarkedPercents[i]),
                       .text = Format(values[i], {out_.type}),
                       .value = values[i].ToDouble(),
                       .place = buckets.PlaceOf(values[i])});
    }
    co_return Status();
  }

  Pivot& pivot_;
  const ViewPlan& plan_;
  const DistributionRequest& request_;
  DistributionResult& out_;
  TimeChart chart_;  // A histogram uses only its groups, which are then the view's own.
  std::list<ValueCounts> counts_;  // The first has all the main side's rows.
  const ValueCounts* shown_ = nullptr;
  const ValueCounts* baseline_ = nullptr;
};

}  // namespace

Steps ComputeDistribution(Pivot& pivot, DistributionRequest request, DistributionResult& out) {
  DistributionBuilder builder(pivot, request, out);
  co_await builder.Build();
  co_return Status();
}

}  // namespace tracepivot
