#include "core/query/view/view_plan.h"

#include <algorithm>
#include <utility>

#include "core/query/view/own_columns.h"
#include "core/query/view/region_plan.h"
#include "core/query/view/stack_transforms.h"

namespace tracepivot {
namespace {

std::string Nth(std::string_view list, size_t index) { return Concat(list, "[", index, "]"); }

std::vector<Field> DefaultColumns(const View& view, const Table& table) {
  if (!view.groups.empty() || view.spread) return {"count()"};
  std::vector<Field> columns;
  for (const DataColumnPtr& column : table.columns()) {
    if (column->configuration.is_detail || column->values.composition) continue;
    columns.emplace_back(SpellName(column->configuration.name));
  }
  return columns;
}

RowContext ContextOf(const TimedTable& input, std::optional<TimeRange> range) {
  if (!input.table->roles().start) range.reset();
  return {{range}, range ? range->end - range->start : input.trace_duration};
}

// Plans a spread or a run key. The main side comes first and fills `planned`, so that the baseline
// can use the same variant.
Result<ExprPtr> PlanFlatKey(FieldPlanner& fields, Field field, Side side, std::string_view where,
                            std::optional<PlannedField>& planned) {
  if (side == Side::kBaseline) field.variant = planned->info.variant.value_or("");
  TP_ASSIGN_OR_RETURN(const PlannedField key, fields.PlanFlatKey(field, side, where));
  if (side == Side::kMain) planned = key;
  return key.expr;
}

// One side's table may have a column of its own that is called `region.name`.
Status CheckSameKindOfKeys(const GroupingSpec& main, const GroupingSpec& baseline) {
  if (std::ranges::equal(main.AllKeys(), baseline.AllKeys(), {}, IsAboutRegions, IsAboutRegions)) {
    return {};
  }
  return Fail(ErrorCode::kView, "A key is about regions on one side, and a column on the other.");
}

Status PlanRuns(ViewPlan& plan, ExprPool& pool) {
  FieldPlanner fields(plan.names, pool);
  for (size_t index = 0; index < plan.sides.size(); ++index) {
    const auto side = static_cast<Side>(index);
    // A table that has a `file` of its own calls the files that it came from something else.
    const std::string& files = plan.names.table(side)->owners(Owner::kFile).column;
    const Field field = plan.view.run.value_or(files.empty() ? "file" : SpellName(files));
    TP_ASSIGN_OR_RETURN(plan.sides[index].run, PlanFlatKey(fields, field, side, "run", plan.run));
  }
  return CheckSameKindOfKeys(plan.sides.front(), plan.sides.back());
}

class Planner {
 public:
  Planner(ViewPlan& plan, ExprPool& pool)
      : plan_(plan), view_(plan.view), pool_(pool), fields_(plan.names, pool) {}

  Status Plan(const QueryInput& input) {
    FindRegionNames(input);
    TP_RETURN_IF_ERROR(PlanSide(input.main, Side::kMain, view_.range));
    PlanBaseline(input);
    for (size_t i = 0; i < view_.definitions.size(); ++i) {
      TP_RETURN_IF_ERROR(CheckDefinition(view_.definitions[i], view_.definitions[i].name, i));
    }
    TP_RETURN_IF_ERROR(PlanColumns());
    TP_ASSIGN_OR_RETURN(plan_.having, fields_.PlanCondition(view_.having, {}, "having"));
    for (uint32_t i = 0; i < view_.sort.size(); ++i) TP_RETURN_IF_ERROR(PlanSort(i));
    // Planning the chart's fields also collects their notices. Their errors wait until the chart is
    // drawn, so that the grid stays usable.
    if (input.is_on_screen) {
      plan_.chart_value_id = IdOfChartField(view_.chart.value);
      plan_.chart_color_id = IdOfChartField(view_.chart.color);
    }
    TP_RETURN_IF_ERROR(PlanRunsIfNeeded());
    if (UsesInclusive()) PlanFrames();
    if (input.is_on_screen) TP_RETURN_IF_ERROR(EmptyMixedCells());
    plan_.cautions = FindCautions(plan_, input);
    for (const Caution& caution : plan_.cautions) fields_.Notice(caution.notice);
    plan_.notices = fields_.notices();
    return {};
  }

  [[nodiscard]] bool replaced_stale_variant() const { return fields_.replaced_stale_variant(); }

 private:
  void FindRegionNames(const QueryInput& input) {
    if (!view_.during) return;
    // On the page, regions stay while the user looks at other tables.
    if (input.is_on_screen && !input.main.table->roles().start) {
      return fields_.Notice("This table has no times, so the regions do not apply to it.");
    }
    plan_.names.of_regions =
        std::make_shared<Names>(input.main.of_regions.get(), input.baseline.of_regions.get());
  }

  Status PlanRunsIfNeeded() {
    if (view_.run) return PlanRuns(plan_, pool_);
    for (const PlannedField& column : plan_.columns) {
      TP_RETURN_IF_ERROR(PlanRunsFor(column.expr, plan_, pool_));
    }
    for (const SortTerm& term : plan_.sort)
      TP_RETURN_IF_ERROR(PlanRunsFor(term.value, plan_, pool_));
    for (const ExprPtr& formula : formulas_of_charts_) {
      TP_RETURN_IF_ERROR(PlanRunsFor(formula, plan_, pool_));
    }
    return PlanRunsFor(plan_.having, plan_, pool_);
  }

  [[nodiscard]] bool UsesInclusive() const {
    const auto uses = [](const ExprPtr& expr) { return expr && Uses(*expr, Op::kInclusive); };
    return uses(plan_.having) || std::ranges::any_of(plan_.columns, uses, &PlannedField::expr) ||
           std::ranges::any_of(plan_.sort, uses, &SortTerm::value) ||
           std::ranges::any_of(formulas_of_charts_, uses);
  }

  // For inclusive(). Grouped by `name@short`, it needs the frames of `stack@short`, whose leaf that
  // key is.
  void PlanFrames() {
    const Table& table = plan_.table();
    const auto is_leaf = [&table](const PlannedField& key) { return ShowsLabel(key, table); };
    const auto leaf = std::ranges::find_if(plan_.keys, is_leaf);
    const auto stack = std::ranges::find_if(table.columns(), [](const DataColumnPtr& column) {
      return column->values.projection && column->values.projection->type() == kPathType;
    });
    if (leaf == plan_.keys.end() || stack == table.columns().end()) return;
    const std::string& name = (*stack)->configuration.name;
    const std::optional<std::string>& variant = leaf->info.variant;
    std::vector<ExprPtr> frames;
    for (size_t side = 0; side < plan_.sides.size(); ++side) {
      const auto named = plan_.names.Find(name, static_cast<Side>(side), false);
      if (!named) return;
      const ColumnChoice choice{*named, FindVariant(*named->variants, variant.value_or(""))};
      const ProjectionPtr& paths = choice.data().values.projection;
      if ((variant && !choice.variant) || !paths || paths->type() != kPathType) return;
      ExprBuilder& make = fields_.build();
      frames.push_back(make.InOrder(make.Column(paths, choice.Spelling()), PathOrder::kFlat));
    }
    for (size_t side = 0; side < frames.size(); ++side) {
      plan_.sides[side].frames = frames[side];
      plan_.sides[side].frames_level = leaf->info.index;
    }
  }

  Status PlanSide(const TimedTable& input, Side side, std::optional<TimeRange> range) {
    GroupingSpec spec{{input.table, ContextOf(input, range)}};
    TP_ASSIGN_OR_RETURN(spec.selection.filter,
                        fields_.PlanCondition(view_.filter, {Level::kRow, side}, "filter"));
    if (plan_.names.of_regions) {
      TP_ASSIGN_OR_RETURN(spec.selection.during,
                          PlanRegions(*view_.during, input, plan_.names, side, pool_));
    }
    bool wants_focus = view_.focus.has_value();
    std::optional<PlannedField> stack;
    for (uint32_t i = 0; i < view_.groups.size(); ++i) {
      Field field = view_.groups[i];
      if (side == Side::kBaseline) field.variant = plan_.keys[i].info.variant.value_or("");
      TP_ASSIGN_OR_RETURN(PlannedField key, fields_.PlanKey(field, side, Nth("groups", i)));
      if (key.expr->type() == kPathType && !stack) {
        stack = key;
        TP_RETURN_IF_ERROR(TransformKey(fields_, plan_, side, key));
      }
      if (wants_focus && key.expr->type() == kPathType) {
        wants_focus = false;
        TP_RETURN_IF_ERROR(ApplyFocus(*view_.focus, key, spec.selection.filter));
      }
      if (key.expr->op == Op::kCallers) TP_RETURN_IF_ERROR(NoteCallers(*key.expr, side));
      key.info.index = i;
      if (side == Side::kMain) NoteOwnKey(key);
      spec.keys.push_back(key.expr);
      if (side == Side::kMain) plan_.keys.push_back(std::move(key));
    }
    if (wants_focus) fields_.Notice("Callers and callees need a stack among the group keys.");
    TP_RETURN_IF_ERROR(DropRows(fields_, plan_, side, std::move(stack), spec.selection.filter));
    if (view_.spread) {
      TP_ASSIGN_OR_RETURN(spec.spread,
                          PlanFlatKey(fields_, *view_.spread, side, "spread", plan_.spread));
    }
    if (side == Side::kBaseline) TP_RETURN_IF_ERROR(CheckSameKindOfKeys(plan_.sides.front(), spec));
    plan_.sides.push_back(std::move(spec));
    return {};
  }

  // Grouped by `Speed`, with `if(duration > 1ms, 'slow', 'fast') as Speed`, the line "fast" must
  // not show what the formula makes of the sum of its rows. An amount is still composed from sums.
  void NoteOwnKey(const PlannedField& key) {
    if (!key.info.column || !IsCategory(*key.expr)) return;
    const std::optional<NamedColumn> named = plan_.names.Find(*key.info.column, Side::kMain, true);
    if (named && named->is_own) plan_.names.key_names.push_back(*key.info.column);
  }

  Status ApplyFocus(const Focus& focus, PlannedField& key, ExprPtr& filter) {
    ExprBuilder& make = fields_.build();
    const std::string_view function = focus.callers ? "callers" : "callees";
    TP_ASSIGN_OR_RETURN(key.expr, make.Apply(function, {key.expr, make.Text(focus.frame)}));
    key.operand = Concat(function, "(", key.operand, ", ", SpellText(focus.frame), ")");
    TP_ASSIGN_OR_RETURN(const ExprPtr lacks_frame, make.Apply("is null", {key.expr}));
    TP_ASSIGN_OR_RETURN(const ExprPtr has_frame, make.Apply("not", {lacks_frame}));
    TP_ASSIGN_OR_RETURN(filter, filter ? make.Apply("and", {filter, has_frame}) : has_frame);
    return {};
  }

  // For self() in a tree of callers: see Names::ends_at_focus.
  Status NoteCallers(const Expr& key, Side side) {
    ExprPtr& test = plan_.names.ends_at_focus[static_cast<size_t>(side)];
    ExprBuilder& make = fields_.build();
    const ExprPtr from_leaf = make.InOrder(key.args[0], PathOrder::kInverted);
    TP_ASSIGN_OR_RETURN(test, make.Apply("starts_with", {from_leaf, key.args[1]}));
    return {};
  }

  // A baseline that does not fit the view leaves the view usable, and says what it lacks.
  void PlanBaseline(const QueryInput& input) {
    std::string problem = input.baseline_problem;
    plan_.names.baseline = input.baseline.table.get();
    if (input.baseline.table) {
      const std::optional<TimeRange> range =
          view_.baseline_range ? view_.baseline_range : view_.range;
      const Status status = PlanSide(input.baseline, Side::kBaseline, range);
      if (!status) problem = status.error().message;
    }
    if (problem.empty()) return;
    plan_.names.baseline = nullptr;
    plan_.names.baseline_problem = problem;
    fields_.Notice("Nothing is compared. " + problem);
  }

  // Even a variant that nothing uses yet must be right.
  Status CheckDefinition(const Definition& part, const std::string& column, size_t index) {
    const bool is_set_of_modes = !part.modes.empty() && !part.modes_label;
    if (!is_set_of_modes) {
      const Result<ParsedFormula> parsed = ParseFormula(part.formula);
      const bool is_column = &part.name == &column;
      // With `as NAME`, a use of NAME inside the formula means the table's column, and is no cycle.
      const Field field(parsed && is_column ? Concat(part.formula, " as ", SpellName(column))
                                            : part.formula);
      TP_RETURN_IF_ERROR(fields_.PlanValue(field, Nth("definitions", index)));
    }
    for (const auto* parts : {&part.toggles, &part.modes}) {
      for (const Definition& inner : *parts)
        TP_RETURN_IF_ERROR(CheckDefinition(inner, column, index));
    }
    return {};
  }

  Status PlanColumns() {
    Binder::Mentions all;
    for (uint32_t i = 0; i < view_.columns.size(); ++i) {
      const Field& field = view_.columns[i];
      if (field.hidden) continue;
      TP_ASSIGN_OR_RETURN(PlannedField column, fields_.PlanValue(field, Nth("columns", i)));
      column.info.index = i;
      column.info.groupable = fields_.HasRowValues(column);
      all.aggregate |= column.mentions.aggregate;
      all.scoped_aggregate |= column.mentions.scoped_aggregate;
      all.column |= column.mentions.column;
      plan_.columns.push_back(std::move(column));
    }
    // `duration / total(duration)` is a question about each row.
    plan_.asks_for_total = all.aggregate || (all.scoped_aggregate && !all.column) || view_.spread;
    return {};
  }

  std::optional<std::string> IdOfChartField(const std::optional<Field>& field) {
    if (!field) return std::nullopt;
    const Result<PlannedField> planned = fields_.PlanValue(*field, "chart");
    if (!planned) return field->formula;
    formulas_of_charts_.push_back(planned->expr);
    const auto column = std::ranges::find(plan_.columns, planned->expr, &PlannedField::expr);
    return (column == plan_.columns.end() ? *planned : *column).info.id;
  }

  // Empties the cell of a group that mixes measures, such as a counter of hertz and one of bytes.
  // The page needs this because it always shows a total line, whether or not that means anything.
  Status EmptyMixedCells() {
    ExprBuilder& make = fields_.build();
    for (PlannedField& column : plan_.columns) {
      TP_ASSIGN_OR_RETURN(const ExprPtr test, TestOfOneMeasure(column.expr, plan_.table(), make));
      if (!test) continue;
      TP_ASSIGN_OR_RETURN(column.expr, make.Where(column.expr, test));
    }
    return {};
  }

  [[nodiscard]] std::optional<int> LevelOf(const Field& field) {
    if (field.aggregation != Aggregation::kDefault || field.compare != Comparison::kNone) return {};
    if (field.cell && view_.spread) return {};
    const Result<PlannedField> as_key = fields_.PlanKey(field, Side::kMain, "");
    for (size_t level = 0; as_key && level < plan_.keys.size(); ++level) {
      const ExprPtr& key = plan_.keys[level].expr;
      const bool is_focused = view_.focus && (key->op == Op::kCallers || key->op == Op::kCallees);
      if (key == as_key->expr || (is_focused && key->args[0] == as_key->expr)) return level;
      const bool is_stack = key->type() == kPathType && plan_.stack.expr == as_key->expr;
      if (is_stack) return level;  // The first path is the one that is transformed.
    }
    return std::nullopt;
  }

  Status PlanSort(uint32_t index) {
    const Field& field = view_.sort[index];
    SortTerm term{.level = LevelOf(field), .descending = field.descending};
    const bool is_of_regions = term.level && IsAboutRegions(plan_.keys[*term.level].expr);
    TP_ASSIGN_OR_RETURN(PlannedField planned, is_of_regions
                                                  ? plan_.keys[*term.level]
                                                  : fields_.PlanValue(field, Nth("sort", index)));
    if (term.level) {
      FieldInfo& info = plan_.keys[*term.level].info;
      info.sort_index = info.sort_index.value_or(index);
    } else {
      // An inverted path sorts as it reads, which is not the order of its tree.
      const bool inverted = planned.expr->meaning.hierarchy.order == PathOrder::kInverted;
      term.value = inverted ? fields_.build().ToText(planned.expr) : planned.expr;
      if (field.cell && view_.spread) {
        planned.expr = term.value =
            fields_.build().Scope(Op::kCell, SpellCell(*field.cell), term.value);
      }
    }
    const ExprPtr& sorted = term.level ? plan_.keys[*term.level].expr : term.value;
    term.absolute = field.absolute && sorted->type().is_numeric();
    for (PlannedField& column : plan_.columns) {
      if (column.expr == planned.expr)
        column.info.sort_index = column.info.sort_index.value_or(index);
    }
    plan_.sort.push_back(std::move(term));
    return {};
  }

  ViewPlan& plan_;
  const View& view_;
  ExprPool& pool_;
  FieldPlanner fields_;
  std::vector<ExprPtr> formulas_of_charts_;
};

void ListAggregates(ViewPlan& plan) {
  std::vector<ExprPtr> aggregates;
  for (const PlannedField& column : plan.columns) CollectAggregates(column.expr, aggregates);
  // Without keys, `having` and the sort are evaluated for each row, and need no aggregates.
  if (!plan.keys.empty()) {
    if (plan.having) CollectAggregates(plan.having, aggregates);
    for (const SortTerm& term : plan.sort) {
      if (term.value) CollectAggregates(term.value, aggregates);
    }
  }
  for (size_t side = 0; side < plan.sides.size(); ++side) {
    plan.sides[side].aggregates = AggregatesOfSide(aggregates, static_cast<Side>(side));
  }
}

}  // namespace

Status PlanRunsFor(const ExprPtr& formula, ViewPlan& plan, ExprPool& pool) {
  return !plan.run && formula && UsesRuns(*formula) ? PlanRuns(plan, pool) : Status();
}

bool ShowsLabel(const PlannedField& field, const Table& table) {
  const DataColumnPtr column = table.FindColumn(field.info.column.value_or(""));
  return column && field.expr->op == Op::kColumn && table.roles().label &&
         column->values.projection == table.roles().label;
}

Result<ViewPlan> PlanView(const QueryInput& input, ExprPool& pool) {
  if (input.view.groups.size() > kMaxGroupKeys) {
    return Fail(ErrorCode::kLimit, "A view can have at most ", kMaxGroupKeys, " group keys.");
  }
  ViewPlan plan{.view = input.view, .trace_duration = input.main.trace_duration};
  plan.view.table = input.main.table->descriptor().id;
  plan.has_default_columns = plan.view.columns.empty();
  if (plan.has_default_columns) plan.view.columns = DefaultColumns(plan.view, *input.main.table);
  TP_ASSIGN_OR_RETURN(OwnColumns own, BuildOwnColumns(plan.view, input.session_columns,
                                                      input.main.table.get(), input.lookup_files));
  plan.own_columns = own.table;
  plan.names = {.main = input.main.table.get(),
                .own = own.table.get(),
                .key_names = std::move(own.key_names),
                .replaces_stale_variants = input.is_on_screen};
  // Even a look-up that nothing uses yet must have a key.
  for (size_t i = 0; i < own.lookup_keys.size(); ++i) {
    TP_RETURN_IF_ERROR(
        FieldPlanner(plan.names, pool).PlanKey(own.lookup_keys[i], Side::kMain, Nth("lookups", i)));
  }
  Planner planner(plan, pool);
  const Status status = planner.Plan(input);
  if (!status && planner.replaced_stale_variant()) {
    // A variant that no longer exists gave way to its column's default, and that failed. Plan again
    // without the fallback, so that the error names the missing variant.
    QueryInput strict = input;
    strict.is_on_screen = false;
    return PlanView(strict, pool);
  }
  TP_RETURN_IF_ERROR(status);
  ListAggregates(plan);
  return plan;
}

}  // namespace tracepivot
