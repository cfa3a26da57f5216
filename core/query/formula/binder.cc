#include "core/query/formula/binder.h"

#include <algorithm>
#include <utility>

#include "core/query/formula/aggregate_calls.h"
#include "core/query/formula/comparisons.h"
#include "core/query/formula/lookup.h"

namespace tracepivot {
namespace {

// Columns that use each other can expand a short formula without bound.
constexpr uint32_t kMaxExpandedNodes = 100'000;

std::string WithoutFullStop(std::string message) {
  if (message.ends_with('.')) message.pop_back();
  return message;
}

// `sum(duration) as duration` hides the table's column, but not that column's variants.
std::optional<ColumnChoice> FindWithVariant(const Names& names, const Syntax& node, Side side,
                                            bool include_own) {
  for (const bool own : {include_own, false}) {
    const std::optional<NamedColumn> named = names.Find(node.text, side, own);
    if (!named) break;
    if (auto variant = FindVariant(*named->variants, node.variant)) {
      return ColumnChoice{*named, std::move(variant)};
    }
  }
  return std::nullopt;
}

// The same column in the variant that has dates of a kind, if it has one.
ColumnChoice OnCalendar(ColumnChoice choice, Kind kind) {
  for (ColumnVariant& variant : FlattenVariants(*choice.named.variants)) {
    const ProjectionPtr& values = variant.column->values.projection;
    if (!values || values->type().kind != kind) continue;
    choice.variant = std::move(variant);
    break;
  }
  return choice;
}

}  // namespace

std::string ColumnChoice::Spelling() const {
  const std::string name = SpellName(named.column->configuration.name);
  const bool is_base = !variant || (data().values.projection == named.column->values.projection &&
                                    data().values.composition == named.column->values.composition);
  return is_base ? name : Concat(name, "@", SpellName(variant->identifier.name));
}

Result<ExprPtr> Binder::Bind(std::string_view formula, Place place) {
  TP_ASSIGN_OR_RETURN(const ParsedFormula parsed, ParseFormula(formula));
  return Bind(parsed, formula, place);
}

Result<ExprPtr> Binder::Bind(const ParsedFormula& parsed, std::string_view formula, Place place) {
  frames_ = {{formula, parsed.name}};
  depth_ = nodes_ = 0;
  return BindNode(parsed.root, {place});
}

Result<ColumnChoice> Binder::Resolve(const ParsedFormula& parsed, std::string_view formula,
                                     Place place) {
  frames_ = {{formula, parsed.name}};
  depth_ = nodes_ = 0;
  Result<ColumnChoice> choice = ResolveName(parsed.root, {place});
  // With `sum(duration) as duration` in the view, the key `duration` means the table's column. Only
  // binding finds that out, and it changes `choice`.
  if (choice && choice->named.is_own && place.level == Level::kRow) {
    static_cast<void>(BindChoiceOrHidden(parsed.root, *choice, {place}));
  }
  return choice;
}

Result<ExprPtr> Binder::BindColumn(const ColumnChoice& choice, Place place) {
  frames_ = {{}};
  depth_ = nodes_ = 0;
  Result<ExprPtr> bound = BindChoice(choice, {place});
  if (!bound) bound.error().location.reset();
  return bound;
}

void Binder::Notice(std::string text) {
  if (!std::ranges::contains(notices_, text)) notices_.push_back(std::move(text));
}

std::unexpected<Error> Binder::FailHere(Span span, std::string_view message,
                                        std::string_view suggestion) const {
  return FailAt(frames_.back().formula, span, message, suggestion);
}

Result<ExprPtr> Binder::Locate(Result<ExprPtr> result, Span span) const {
  if (result || result.error().location) return result;
  std::unexpected<Error> located = FailHere(span, WithoutFullStop(result.error().message));
  if (result.error().message.ends_with('?')) located.error().message = result.error().message;
  located.error().code = result.error().code;
  located.error().names_column = result.error().names_column;
  return located;
}

Result<ExprPtr> Binder::BindNode(const Syntax& node, Context context) {
  if (++nodes_ > kMaxExpandedNodes || depth_ >= kMaxFormulaDepth) {
    return Fail(ErrorCode::kLimit, "With the columns that it uses, the formula is too large or ",
                "nested too deep: the limits are ", kMaxExpandedNodes, " terms and ",
                kMaxFormulaDepth, " levels.");
  }
  const std::string_view spelling = frames_.back().formula.substr(
      node.name_span.begin, node.name_span.end - node.name_span.begin);
  Result<ExprPtr> bound;
  ++depth_;
  switch (node.type) {
    case Syntax::Type::kNumber:
      bound = build_.Constant(node.number, node.number_type, std::string(spelling));
      break;
    case Syntax::Type::kText:
      bound = build_.Text(node.text);
      break;
    case Syntax::Type::kBoolean:
      bound = build_.Constant(node.text == "true" ? 1 : 0, kBooleanType, node.text);
      break;
    case Syntax::Type::kNull:
      bound = build_.Constant({}, {}, "null");
      break;
    case Syntax::Type::kName:
      bound = BindName(node, context);
      break;
    case Syntax::Type::kCall:
      bound = BindCall(node, context);
      break;
    case Syntax::Type::kOperator:
      bound = BindOperation(node, context);
      break;
  }
  --depth_;
  return Locate(std::move(bound), node.type == Syntax::Type::kName ? node.span : node.name_span);
}

Result<ExprBuilder::Args> Binder::BindArguments(const Syntax& node, Context context) {
  ExprBuilder::Args args;
  uint32_t subject_nodes = 0;
  for (const Syntax& argument : node.arguments) {
    if (node.has_condition && &argument == &node.arguments.back()) context.calendar.reset();
    const uint32_t before = nodes_;
    // `x in (a, b)` stands for `x = a or x = b`, so x counts once for each value.
    if (node.text == "in" && args.size() > 1) nodes_ += subject_nodes;
    TP_ASSIGN_OR_RETURN(args.emplace_back(), BindNode(argument, context));
    if (args.size() == 1) subject_nodes = nodes_ - before;
  }
  return args;
}

Result<ExprPtr> Binder::BindOperation(const Syntax& node, Context context) {
  TP_ASSIGN_OR_RETURN(ExprBuilder::Args args, BindArguments(node, context));
  // In `time > '2025-06-01'`, the time is meant as `time@utc`.
  const size_t subjects = node.text == "in" ? 1 : std::min<size_t>(args.size(), 2);
  for (size_t i = 0; i < subjects; ++i) {
    Context dated = context;
    dated.calendar = CalendarWanted(node.text, args, i);
    if (!dated.calendar) continue;
    const Result<ExprPtr> date = BindNode(node.arguments[i], dated);
    if (date && (*date)->type().kind == dated.calendar) {
      args[i] = *date;
    } else if (args[i]->type().kind == Kind::kTimestamp) {
      return Fail(ErrorCode::kFormula, "`", node.text, "` cannot combine these times with a date, ",
                  "as their file is not tied to the calendar. Use a time such as 5s");
    }
  }
  TP_RETURN_IF_ERROR(OrderAsNumbers(build_, node.text, args));
  Result<ExprPtr> applied = build_.Apply(node.text, args);
  if (applied && frames_.back().is_own) {
    std::vector<std::string> found = {NoticeOfRate(node.text, args), NoticeOfBareDate(node, args)};
    const RowId rows = names_.table(context.side)->row_count();
    for (const ExprPtr& arg : args) found.push_back(NoticeOfUnreadNumber(*arg, rows));
    for (std::string& notice : found) {
      if (!notice.empty()) Notice(std::move(notice));
    }
  }
  return WithCause(std::move(applied), args, context.side);
}

Result<ExprPtr> Binder::WithCause(Result<ExprPtr> result, const ExprBuilder::Args& operands,
                                  Side side) const {
  if (result) return result;
  const std::string cause = NameStrayCell(operands, names_.table(side)->row_count());
  std::string& message = result.error().message;
  if (!cause.empty()) message = Concat(WithoutFullStop(message), ". ", cause);
  return result;
}

Result<ExprPtr> Binder::BindName(const Syntax& node, Context context) {
  if (Lower(node.text) == "range_length" && node.variant.empty() &&
      !names_.Find(node.text, context.side, true)) {
    return build_.RangeLength(context.side);
  }
  if (Lower(node.text).starts_with(kRegionPrefix) &&
      !names_.Find(node.text, context.side, frames_.back().is_own)) {
    return BindRegionName(node, context);
  }
  TP_ASSIGN_OR_RETURN(ColumnChoice choice, ResolveName(node, context));
  if (context.calendar) choice = OnCalendar(std::move(choice), *context.calendar);
  return BindChoiceOrHidden(node, choice, context);
}

Result<ExprPtr> Binder::BindChoiceOrHidden(const Syntax& node, ColumnChoice& choice,
                                           Context context) {
  needed_group_ = false;
  Result<ExprPtr> bound = BindChoice(choice, context);
  if (bound || !needed_group_ || !choice.named.is_own || context.level != Level::kRow) return bound;

  // With `sum(duration) as duration` in the view, max(duration) still means the table's column.
  const std::optional<NamedColumn> hidden = names_.Find(node.text, context.side, false);
  if (!hidden || !node.variant.empty()) return bound;
  needed_group_ = false;
  choice = {*hidden};
  return BindChoice(choice, context);
}

Result<ColumnChoice> Binder::ResolveName(const Syntax& node, Context context) {
  // A plugin's formula never sees the user's names, and `duration / 1ms as duration` is no cycle.
  const Frame& frame = frames_.back();
  const bool names_itself =
      Lower(frame.name) == Lower(node.text) && names_.Find(node.text, context.side, false);
  const bool include_own = frame.is_own && !names_itself;
  const std::optional<NamedColumn> named = names_.Find(node.text, context.side, include_own);
  if (!named) {
    const std::string name = Excerpt(SpellName(node.text));
    if (context.side == Side::kBaseline) {
      return FailHere(node.name_span, Concat("The baseline has no column `", name, "`"));
    }
    std::string suggestion = names_.Nearest(node.text, context.side);
    const FunctionInfo* function = FindFunction(Lower(node.text));
    if (function != nullptr && function->min_arguments == 0)
      suggestion = Concat(function->name, "()");
    const bool quoted = frame.formula.substr(node.name_span.begin).starts_with('"');
    if (suggestion.empty() && quoted) suggestion = SpellText(node.text);
    return FailHere(node.name_span, Concat("There is no column `", name, "`"), suggestion);
  }
  if (node.variant.empty()) return ColumnChoice{*named};
  // A variant gives way to the default if the main side lacks it. Then it does so on the baseline
  // too, so that both sides measure the same.
  if (names_.replaces_stale_variants && frame.is_own &&
      names_.Find(node.text, Side::kMain, include_own) &&
      !FindWithVariant(names_, node, Side::kMain, include_own)) {
    Notice(Concat(named->column->configuration.label, " has no variant `", Excerpt(node.variant),
                  "`, so formulas use its default."));
    replaced_stale_variant_ = true;
    return ColumnChoice{*named, DefaultVariant(*named->variants)};
  }
  if (auto choice = FindWithVariant(names_, node, context.side, include_own)) return *choice;

  std::vector<std::string> known;
  for (const ColumnVariant& other : FlattenVariants(*named->variants)) {
    known.push_back(other.identifier.name);
  }
  return FailHere(node.variant_span,
                  Concat(context.side == Side::kBaseline ? "In the baseline, `" : "`",
                         Excerpt(node.text), "` has no variant `", Excerpt(node.variant),
                         "` (it has ", known.empty() ? "none" : Join(known, ", "), ")"),
                  NearestName(node.variant, known));
}

Result<ExprPtr> Binder::BindChoice(const ColumnChoice& choice, Context context) {
  const DataColumn& column = choice.data();
  const bool names_a_key =
      choice.named.is_own && std::ranges::contains(names_.key_names, column.configuration.name);
  const bool aggregates_rows =
      column.values.projection || names_a_key || choice.aggregation != Aggregation::kDefault;
  const bool is_data = !choice.named.is_own || column.values.projection;
  if (is_data && frames_.back().is_own && context.level == Level::kGroup) {
    mentions_.column |= !context.in_outer_scope;
  }
  if (context.level != Level::kRow && !aggregates_rows) return BindComposition(choice, context);

  Context of_row = context;
  of_row.level = Level::kRow;
  if (context.level != Level::kRow) of_row.user = "an aggregate";
  TP_ASSIGN_OR_RETURN(ExprPtr value, column.values.projection ? BindProjection(choice, of_row)
                                                              : BindComposition(choice, of_row));
  if (context.level == Level::kRow) return value;

  Aggregation aggregation = choice.aggregation;
  if (aggregation == Aggregation::kDefault) {
    aggregation = LegalAggregation(
        names_a_key ? Aggregation::kUnique : column.configuration.aggregation, value->type());
  }
  if (const ExprPtr implied = ImpliedCondition(context)) {
    TP_ASSIGN_OR_RETURN(value, build_.Where(value, implied));
  }
  return BuildAggregation(build_, *names_.table(context.side), aggregation, value, context.side);
}

Result<ExprPtr> Binder::BindProjection(const ColumnChoice& choice, Context context) {
  const ProjectionPtr& values = choice.data().values.projection;
  const auto* looked_up = dynamic_cast<const LookedUpValues*>(values.get());
  if (looked_up == nullptr) return build_.Column(values, choice.Spelling());
  context.user = "a look-up's key";
  TP_ASSIGN_OR_RETURN(ExprPtr key,
                      BindComposition({{looked_up->key(), NoVariants(), true}}, context));
  return build_.LookUp(*looked_up, std::move(key), choice.Spelling());
}

Result<ExprPtr> Binder::BindComposition(const ColumnChoice& choice, Context context) {
  std::string name = choice.data().configuration.name;
  if (choice.Spelling() != SpellName(name)) name = choice.Spelling();
  const auto repeated = std::ranges::find_if(frames_, [&](const Frame& frame) {
    return frame.name == name && frame.is_own == choice.named.is_own;
  });
  if (repeated != frames_.end()) {
    std::string path;
    for (auto frame = repeated; frame != frames_.end(); ++frame) path += frame->name + " -> ";
    auto cycle =
        Fail(ErrorCode::kFormula, "Columns depend on each other in a cycle: ", path, name, ".");
    cycle.error().names_column = true;
    return cycle;
  }
  if (frames_.size() > kMaxFormulaDepth) {
    return Fail(ErrorCode::kLimit, "Columns are nested more than ", kMaxFormulaDepth, " deep.");
  }
  if (context.level == Level::kRow && !choice.named.is_own) context.level = Level::kGroupOfOne;

  const std::shared_ptr<const Composition>& composition = choice.data().values.composition;
  frames_.push_back({composition->formula, name, choice.named.is_own});
  Result<ExprPtr> bound;
  if (composition->function) {
    ExprBuilder::Args inputs;
    for (const Dependency& dependency : composition->dependencies) {
      bound = BindDependency(dependency, context);
      if (!bound) break;
      inputs.push_back(*bound);
    }
    if (bound) bound = build_.Compose(composition, choice.Spelling(), std::move(inputs));
  } else {
    bound = BindDefinition(*composition, context);
  }
  frames_.pop_back();

  if (!bound) {
    // The error is inside the column's own formula. It is reported where the column is named.
    Error& error = bound.error();
    error.location.reset();
    if (!error.names_column) error.message = Concat("In `", Excerpt(name), "`: ", error.message);
    error.names_column = true;
  }
  return bound;
}

Result<ExprPtr> Binder::BindDefinition(const Composition& composition, Context context) {
  TP_ASSIGN_OR_RETURN(const ParsedFormula parsed, ParseFormula(composition.formula));
  TP_ASSIGN_OR_RETURN(ExprPtr bound, BindNode(parsed.root, context));
  const bool retyped = composition.type.is_numeric() && bound->type().is_numeric();
  if (!retyped) return bound;
  return build_.Cast(bound, bound->type().is_real ? composition.type.AsReal() : composition.type);
}

Result<ExprPtr> Binder::BindDependency(const Dependency& dependency, Context context) {
  if (++nodes_ > kMaxExpandedNodes) {
    return Fail(ErrorCode::kLimit, "With the columns that it depends on, it passes the limit of ",
                kMaxExpandedNodes, " terms.");
  }
  const Syntax name{.text = dependency.column, .variant = dependency.variant};
  TP_ASSIGN_OR_RETURN(ColumnChoice choice, ResolveName(name, context));
  choice.aggregation = dependency.aggregation;
  if (context.level == Level::kRow) context.level = Level::kGroupOfOne;
  return BindChoice(choice, context);
}

Result<ExprPtr> Binder::BindCall(const Syntax& call, Context context) {
  const FunctionInfo* function = FindFunction(call.text);
  if (function == nullptr) {
    std::vector<std::string> known;
    for (const FunctionInfo& other : Functions()) known.emplace_back(other.name);
    const bool means_avg = call.text == "mean" || call.text == "average";
    return FailHere(call.name_span, Concat("There is no function `", Excerpt(call.text), "`"),
                    means_avg ? "avg" : NearestName(call.text, known));
  }
  const size_t count = call.arguments.size() - (call.has_condition ? 1 : 0);
  if (count < function->min_arguments || count > function->max_arguments) {
    return FailHere(call.span, Concat("Write it as ", function->signature));
  }
  if (function->kind == FunctionKind::kAggregate) return BindAggregate(call, context);
  if (call.has_condition) {
    return FailHere(call.arguments.back().span, "Only an aggregate, such as sum(), takes `where`");
  }
  if (function->kind != FunctionKind::kScalar) return BindScope(call, context);
  return BindOperation(call, context);
}

Result<ExprPtr> Binder::BindScope(const Syntax& call, Context context) {
  if (context.level != Level::kGroup) {
    needed_group_ = true;
    return FailHere(call.name_span,
                    Concat("`", call.text, "()` works on groups, so it cannot be used in ",
                           context.user, ". Use it in a column or in `having`"));
  }
  const bool leaves_run =
      call.text == "baseline" || FindFunction(call.text)->kind == FunctionKind::kOverRuns;
  if ((leaves_run || call.text == "inclusive") && !context.run_function.empty()) {
    return FailHere(call.name_span,
                    Concat("`", call.text, "()` cannot be used inside `", context.run_function,
                           "()`, which sees one run at a time"));
  }
  if (leaves_run && call.text != "baseline") return BindOverRuns(call, context);
  Op op = Op::kSelf;
  if (call.text == "baseline") {
    if (!names_.baseline_problem.empty()) return Fail(ErrorCode::kView, names_.baseline_problem);
    if (names_.baseline == nullptr) {
      return FailHere(call.name_span, "`baseline()` needs a baseline to compare with");
    }
    if (context.side == Side::kBaseline) {
      return FailHere(call.name_span, "The baseline has no baseline of its own");
    }
    op = Op::kBaseline;
    context.side = Side::kBaseline;
    // Rows have no counterpart in the baseline, so this is a question about groups.
    mentions_.aggregate |= frames_.back().is_own && !context.in_outer_scope;
  } else if (call.text == "inclusive") {
    op = Op::kInclusive;
  } else if (call.text != "self") {
    op = call.text == "total" ? Op::kTotal : Op::kParent;
    context.in_outer_scope = true;
    mentions_.scoped_aggregate |= frames_.back().is_own;
  }
  if (op != Op::kBaseline) context.in_self = op == Op::kSelf;
  TP_ASSIGN_OR_RETURN(ExprPtr inner, BindNode(call.arguments[0], context));
  return build_.Scope(op, call.text, std::move(inner));
}

Result<ExprPtr> Binder::BindAggregate(const Syntax& call, Context context) {
  if (context.level == Level::kRow) {
    needed_group_ = true;
    return FailHere(call.name_span,
                    Concat("The aggregate `", call.text, "()` cannot be used in ", context.user,
                           context.user == "a filter" ? ". To filter groups, use `having`" : ""));
  }
  mentions_.aggregate |= frames_.back().is_own && !context.in_outer_scope;
  context.level = Level::kRow;
  context.user = "another aggregate";
  AggregateCall aggregate{.function = call.text, .side = context.side};
  TP_ASSIGN_OR_RETURN(aggregate.args, BindArguments(call, context));
  if (call.has_condition) {
    aggregate.condition = aggregate.args.back();
    aggregate.args.pop_back();
  }
  if (const ExprPtr implied = ImpliedCondition(context)) {
    const ExprPtr own = aggregate.condition;
    if (own) TP_RETURN_IF_ERROR(CheckCondition(*own, "where"));
    TP_ASSIGN_OR_RETURN(aggregate.condition, own ? build_.Apply("and", {own, implied}) : implied);
  }
  return WithCause(BuildAggregate(build_, *names_.table(context.side), aggregate), aggregate.args,
                   context.side);
}

}  // namespace tracepivot
