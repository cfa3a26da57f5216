#include "core/query/view/field_planner.h"

#include <algorithm>
#include <utility>

#include "core/base/utf8.h"
#include "core/query/formula/printer.h"
#include "core/query/output/format.h"
#include "core/query/view/field_identity.h"
#include "core/query/view/view_document.h"

namespace tracepivot {
namespace {

// "Σ cpu_time / Σ duration", or "of total" for a share.
std::string Abbreviate(const ExprPtr& expr) {
  const Expr* value = expr.get();
  while (value->op == Op::kCast) value = value->args[0].get();
  if (value->op == Op::kDivide) {
    const Expr& whole = *value->args[1];
    const bool is_scope = whole.op == Op::kTotal || whole.op == Op::kParent;
    if (is_scope && whole.args[0] == value->args[0]) return Concat("of ", whole.spelling);
  }
  return Print(expr, [](const ExprPtr& part) -> std::optional<std::string> {
    if (part->op != Op::kAggregate || part->aggregate != AggregateOp::kSum) return std::nullopt;
    const Expr* summed = part->args[0].get();
    const bool is_column = summed->op == Op::kColumn || summed->op == Op::kLookUp;
    return is_column ? Concat("Σ ", summed->spelling) : part->spelling;
  });
}

const Syntax* FindArgumentOfRuns(const Syntax& node) {
  const FunctionInfo* function =
      node.type == Syntax::Type::kCall ? FindFunction(node.text) : nullptr;
  for (const Syntax& argument : node.arguments) {
    if (function != nullptr && function->kind == FunctionKind::kOverRuns) return &argument;
    if (const Syntax* found = FindArgumentOfRuns(argument)) return found;
  }
  return nullptr;
}

void AddDetail(FieldInfo& info, std::string_view detail) {
  info.detail += Concat(info.detail.empty() ? "" : " · ", detail);
}

// A header has room for a short formula. A longer one goes to its tooltip.
void ShowFormula(const PlannedField& planned, FieldInfo& info) {
  constexpr uint32_t kLongestInHeader = 26;
  const std::string formula = Abbreviate(planned.expr);
  const bool fits =
      CountCodePoints(formula) <= kLongestInHeader && planned.field.compare == Comparison::kNone;
  (fits ? info.detail : info.description) = formula;
}

void DescribeChoice(const ColumnChoice& choice, FieldInfo& info) {
  const ColumnConfiguration& configuration = choice.data().configuration;
  info.column = configuration.name;
  info.name = configuration.name;
  info.label = configuration.label;
  std::string about = configuration.description;
  if (choice.variant && !choice.variant->identifier.description.empty()) {
    about = choice.variant->identifier.description;
  }
  const bool has_both = !about.empty() && !info.description.empty();
  info.description = Concat(about, has_both ? "\n" : "", info.description);
  if (!choice.variant) return;
  const ColumnVariantIdentifier& id = choice.variant->identifier;
  info.variant = id.name;
  if (choice.Spelling() != SpellName(configuration.name)) info.name += "@" + id.name;
  if (!id.header.empty()) info.label = id.header;
  AddDetail(info, id.label);
}

}  // namespace

bool ReadsRows(const Expr& expr) {
  if (expr.op == Op::kRegion) return false;
  return expr.op == Op::kColumn || expr.op == Op::kAggregate || expr.op == Op::kRangeLength ||
         std::ranges::any_of(expr.args, [](const ExprPtr& arg) { return ReadsRows(*arg); });
}

std::string ArgumentOfRuns(const std::string& formula) {
  const Result<ParsedFormula> parsed = ParseFormula(formula);
  const Syntax* argument = parsed ? FindArgumentOfRuns(parsed->root) : nullptr;
  if (argument == nullptr) return "";
  return formula.substr(argument->span.begin, argument->span.end - argument->span.begin);
}

std::string MeasureOfRuns(const PlannedField& column) {
  if (!UsesRuns(*column.expr)) {
    const bool has_setting = column.field.aggregation != Aggregation::kDefault;
    if (!has_setting) return column.operand;
    if (column.field.aggregation == Aggregation::kTimeWeightedAvg) {
      return Concat("weighted_avg(", column.operand, ", duration@clipped)");
    }
    return Concat(AggregationName(column.field.aggregation), "(", column.operand, ")");
  }
  return ArgumentOfRuns(column.field.formula);
}

bool IsCategory(const Expr& expr) { return !expr.type().is_numeric() || expr.op == Op::kBucket; }

Error InField(Error error, std::string_view where, std::string_view formula) {
  const bool has_position = error.location.has_value();
  if (!has_position) {
    error.location = {.formula = std::string(formula), .length = CountCodePoints(formula)};
  }
  error.location->problem = error.message;
  // An error about the view, such as a table that its baseline lacks, is at no position in a
  // formula.
  if (has_position && error.code != ErrorCode::kView) {
    error.message = Concat("At position ", error.location->position + 1, " of `", Excerpt(formula),
                           "`: ", error.message);
  }
  error.location->field = where;
  return error;
}

Result<PlannedField> FieldPlanner::PlanKey(const Field& field, Side side, std::string_view where) {
  Result<PlannedField> planned = Plan(field, {Level::kRow, side, "a group key", true});
  if (planned && Uses(*planned->expr, Op::kRegion) && ReadsRows(*planned->expr)) {
    planned = Fail(ErrorCode::kFormula, "A key cannot mix `region.*` with the row's own values. ",
                   "Make two keys of it.");
  }
  if (!planned) planned.error() = InField(planned.error(), where, field.formula);
  return planned;
}

Result<PlannedField> FieldPlanner::PlanFlatKey(const Field& field, Side side,
                                               std::string_view where) {
  Result<PlannedField> key = PlanKey(field, side, where);
  if (key && key->expr->type() == kPathType) {
    key->expr = build().ToText(key->expr);
    key->info.type = kTextType;
  }
  return key;
}

Result<PlannedField> FieldPlanner::PlanValue(const Field& field, std::string_view where) {
  Result<PlannedField> planned = Plan(field, {});
  const Status status = planned ? Compare(*planned) : std::unexpected(planned.error());
  if (!status) return std::unexpected(InField(status.error(), where, field.formula));
  FieldInfo& info = planned->info;
  info.type = planned->expr->type();
  info.units = UnitsFor(info.type);
  if (!field.unit.empty() && !std::ranges::contains(info.units, field.unit)) {
    planned->field.unit.clear();
    Notice(Concat("`", Excerpt(info.label), "` cannot be shown in ", Excerpt(field.unit), "."));
  }
  return planned;
}

Result<ExprPtr> FieldPlanner::PlanCondition(std::string_view formula, Place place,
                                            std::string_view where) {
  if (Trim(formula).empty()) return nullptr;
  Result<ExprPtr> condition = binder_.Bind(formula, place);
  Status status =
      condition ? CheckCondition(**condition, where) : std::unexpected(condition.error());
  if (status) return condition;
  if (condition) status.error().message += ".";
  return std::unexpected(InField(status.error(), where, formula));
}

bool FieldPlanner::HasRowValues(const PlannedField& planned) {
  return planned.field.compare == Comparison::kNone &&
         Binder(names_, pool_).Bind(planned.field.formula, {Level::kRow}).has_value();
}

Result<PlannedField> FieldPlanner::Plan(const Field& field, Place place) {
  TP_ASSIGN_OR_RETURN(const ParsedFormula parsed, ParseFormula(field.formula));
  const Span span = parsed.root.span;
  const std::string body = field.formula.substr(span.begin, span.end - span.begin);
  PlannedField planned{.field = field, .info = {.name = body, .label = body}};
  FieldInfo& info = planned.info;

  // Even a bare column is first bound as a formula, since only that gives an error its position.
  binder_.TakeMentions();
  const Result<ExprPtr> bound = binder_.Bind(parsed, field.formula, place);
  planned.mentions = binder_.TakeMentions();
  const bool is_of_regions = bound && (*bound)->op == Op::kRegion;
  if (is_of_regions && !field.variant.empty()) {
    Field spelt(Concat(SpellName(parsed.root.text), "@", SpellName(field.variant),
                       field.formula.substr(span.end)));
    TP_ASSIGN_OR_RETURN(planned, Plan(spelt, place));
    planned.field = field;
    info.variant = field.variant;
    return planned;
  }
  const bool is_column =
      parsed.root.type == Syntax::Type::kName && !is_of_regions &&
      !(bound && (*bound)->op == Op::kRangeLength && !names_.Find(body, place.side, true));
  // That binding ignored `field.variant`, which may work where the column's default does not.
  if (!bound && !(is_column && !field.variant.empty())) return std::unexpected(bound.error());
  if (is_column) {
    TP_ASSIGN_OR_RETURN(ColumnChoice choice, binder_.Resolve(parsed, field.formula, place));
    TP_RETURN_IF_ERROR(PlanColumn(std::move(choice), place, planned));
  } else {
    planned.expr = *bound;
    planned.operand = parsed.root.type == Syntax::Type::kOperator ? Concat("(", body, ")") : body;
    // In `lower(name) as name`, the body would mean something else outside its own formula.
    if (!parsed.name.empty() && names_.Find(parsed.name, place.side, false) &&
        !Uses(*planned.expr, Op::kRegion)) {
      planned.operand = SpellName(parsed.name);
    }
    info.composed = place.level == Level::kGroup && planned.expr->op != Op::kAggregate;
    if (planned.expr->spelling == "count()") info.label = "Count";
    if (info.composed || !parsed.name.empty() || !field.label.empty()) {
      ShowFormula(planned, info);
    }
  }
  if (place.level == Level::kGroup && IsCategory(*planned.expr) && !parsed.name.empty() &&
      std::ranges::contains(names_.key_names, parsed.name)) {
    // The column that gives a key its name shows the key's value, as other uses of the name do.
    TP_ASSIGN_OR_RETURN(planned.expr, binder_.Bind(SpellName(parsed.name), place));
  }
  info.id = IdentityOf(field, names_).Text();
  info.body = Trim(std::string_view(field.formula)
                       .substr(0, parsed.name.empty() ? std::string::npos : span.end));
  info.given_name = parsed.name;
  info.operand = planned.operand;
  if (!parsed.name.empty()) info.name = info.label = parsed.name;
  if (!field.label.empty()) info.label = field.label;
  if (info.detail == info.label) info.detail.clear();
  if (info.description == info.label) info.description.clear();
  info.type = planned.expr->type();
  return planned;
}

Status FieldPlanner::PlanColumn(ColumnChoice choice, Place place, PlannedField& planned) {
  const Field& field = planned.field;
  const std::string& label = choice.named.column->configuration.label;
  if (!field.variant.empty()) {
    choice.variant = FindVariant(*choice.named.variants, field.variant);
    if (!choice.variant && place.side == Side::kBaseline) {
      return Fail(ErrorCode::kView, "In the baseline, ", label, " has no variant `",
                  Excerpt(field.variant), "`.");
    }
    if (!choice.variant) {
      Notice(Concat(label, " has no variant `", Excerpt(field.variant),
                    "`, so it shows its default."));
    }
  }
  if (!choice.variant) choice.variant = DefaultVariant(*choice.named.variants);
  planned.operand = choice.Spelling();
  TP_ASSIGN_OR_RETURN(planned.expr, binder_.BindColumn(choice, place));

  FieldInfo& info = planned.info;
  if (place.level == Level::kGroup) {
    const DataColumn& column = choice.data();
    if (const Result<ExprPtr> of_row = binder_.BindColumn(choice, {Level::kRow, place.side})) {
      info.aggregations = LegalAggregations((*of_row)->type());
      if (column.values.projection) {
        info.aggregation = LegalAggregation(column.configuration.aggregation, (*of_row)->type());
      }
    }
    if (std::ranges::contains(info.aggregations, field.aggregation)) {
      info.aggregation = choice.aggregation = field.aggregation;
      TP_ASSIGN_OR_RETURN(planned.expr, binder_.BindColumn(choice, place));
    } else if (field.aggregation != Aggregation::kDefault) {
      Notice(Concat(label, " has no ", AggregationName(field.aggregation),
                    ", so it shows its default."));
    }
    info.composed = !info.aggregation;
    if (info.composed) {
      ShowFormula(planned, info);
    } else if (info.aggregation != Aggregation::kUnique) {
      info.detail = ReplaceAll(AggregationName(*info.aggregation), "_", " ");
    }
  }
  DescribeChoice(choice, info);
  if (choice.aggregation != Aggregation::kDefault) {
    info.name = Concat(AggregationName(choice.aggregation), "(", info.name, ")");
  }
  return {};
}

Status FieldPlanner::Compare(PlannedField& planned) {
  const Comparison wanted = planned.field.compare;
  if (wanted == Comparison::kNone) return {};
  FieldInfo& info = planned.info;
  if (names_.baseline == nullptr) {
    Notice("There is no baseline, so the columns of a comparison are empty.");
  }
  Field same = planned.field;
  same.variant = info.variant.value_or("");
  const Result<PlannedField> other =
      names_.baseline != nullptr ? Plan(same, {Level::kGroup, Side::kBaseline}) : planned;
  if (!other) Notice(other.error().message);

  ExprBuilder& make = build();
  const ExprPtr after = planned.expr;
  const bool can_compare = other && names_.baseline != nullptr;
  TP_ASSIGN_OR_RETURN(const ExprPtr before,
                      can_compare ? make.Scope(Op::kBaseline, "baseline", other->expr)
                                  : make.Where(after, make.Constant(0, kBooleanType, "false")));
  planned.expr = wanted == Comparison::kBefore ? before : after;
  planned.is_signed = wanted == Comparison::kChange || wanted == Comparison::kChangePercent;
  if (planned.is_signed) {
    TP_ASSIGN_OR_RETURN(planned.expr, make.Apply("-", {after, before}));
    // An amount that only one side has was gained or lost in full.
    if (IsAmount(*after) && can_compare) {
      TP_ASSIGN_OR_RETURN(const ExprPtr lost, make.Apply("negate", {before}));
      TP_ASSIGN_OR_RETURN(planned.expr, make.Apply("coalesce", {planned.expr, after, lost}));
    }
    planned.expr = make.Scope(Op::kGroupsOnly, "", planned.expr);
  }
  if (wanted == Comparison::kChangePercent) {
    TP_ASSIGN_OR_RETURN(const ExprPtr size, make.Apply("abs", {before}));
    TP_ASSIGN_OR_RETURN(const ExprPtr share, make.Apply("/", {planned.expr, size}));
    planned.expr = make.Cast(share, kPercentType);
  }
  planned.mentions.aggregate = true;
  info.name = Concat(info.name, " (", ComparisonName(wanted), ")");
  info.detail = Concat(ReplaceAll(ComparisonName(wanted), "_percent", " %"),
                       info.detail.empty() ? "" : " · ", info.detail);
  return {};
}

}  // namespace tracepivot
