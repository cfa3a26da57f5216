// The leaves, scopes and aggregates. operators.cc and text_functions.cc build the other nodes.

#include "core/query/formula/expr_builder.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/query/formula/lexer.h"
#include "core/query/formula/lookup.h"
#include "core/query/formula/operands.h"
#include "core/query/formula/printer.h"
#include "core/query/formula/type_rules.h"

namespace tracepivot {
namespace {

struct NamedOp {
  std::string_view name;
  Op op;
  uint8_t outcomes = 0;
};

constexpr auto kOps = std::to_array<NamedOp>({
    {"+", Op::kAdd},
    {"-", Op::kSubtract},
    {"*", Op::kMultiply},
    {"/", Op::kDivide},
    {"negate", Op::kNegate},
    {"abs", Op::kAbs},
    {"sqrt", Op::kSqrt},
    {"log10", Op::kLog10},
    {"round", Op::kRound},
    {"bucket", Op::kBucket},
    {"=", Op::kCompare, kEqual},
    {"!=", Op::kCompare, kLess | kGreater},
    {"<", Op::kCompare, kLess},
    {"<=", Op::kCompare, kLess | kEqual},
    {">", Op::kCompare, kGreater},
    {">=", Op::kCompare, kGreater | kEqual},
    {"and", Op::kAnd},
    {"or", Op::kOr},
    {"not", Op::kNot},
    {"is null", Op::kIsNull},
    {"if", Op::kIf},
    {"coalesce", Op::kCoalesce},
    {"number", Op::kToNumber},
    {"contains", Op::kContains},
    {"like", Op::kLike},
    {"starts_with", Op::kStartsWith},
    {"lower", Op::kLower},
    {"replace", Op::kReplace},
    {"split", Op::kSplit},
    {"matches", Op::kMatches},
    {"extract", Op::kExtract},
    {"callers", Op::kCallers},
    {"callees", Op::kCallees},
    {"without", Op::kWithout},
    {"without_frame", Op::kWithoutFrame},
    {"without_callees", Op::kWithoutCallees},
});

}  // namespace

ExprPtr ExprBuilder::Make(Op op, std::string_view name, Meaning meaning, Args args,
                          uint8_t outcomes) {
  return pool_.Intern({.op = op,
                       .meaning = meaning,
                       .args = std::move(args),
                       .spelling = std::string(name),
                       .outcomes = outcomes});
}

ExprPtr ExprBuilder::Constant(Number value, ValueType type, std::string spelling) {
  return pool_.Intern({.meaning = {type}, .spelling = std::move(spelling), .number = value});
}

ExprPtr ExprBuilder::Text(std::string text) {
  return pool_.Intern(
      {.meaning = {kTextType}, .spelling = SpellText(text), .text = std::move(text)});
}

ExprPtr ExprBuilder::Column(ProjectionPtr projection, std::string spelling) {
  return pool_.Intern({.op = Op::kColumn,
                       .meaning = MeaningOf(*projection),
                       .spelling = std::move(spelling),
                       .projection = std::move(projection)});
}

ExprPtr ExprBuilder::RangeLength(Side side) {
  return pool_.Intern({.op = Op::kRangeLength,
                       .meaning = {kDurationType},
                       .spelling = "range_length",
                       .side = side});
}

ExprPtr ExprBuilder::Scope(Op op, std::string_view name, ExprPtr inner) {
  const Meaning meaning = inner->meaning;
  return Make(op, name, meaning, {std::move(inner)});
}

ExprPtr ExprBuilder::Region(ExprPtr of_row, std::string spelling) {
  if (!of_row) return Make(Op::kRegion, spelling, {kIdType}, {});
  // A row is in a group of regions as a whole, so their paths cannot unfold.
  return Scope(Op::kRegion, spelling, of_row->type() == kPathType ? ToText(of_row) : of_row);
}

Result<ExprPtr> ExprBuilder::OverRuns(Op op, std::string_view name, Args values, Side side) {
  for (ExprPtr& value : values) {
    if (value->type() == kBooleanType) value = Cast(value, kIntegerType);
  }
  TP_RETURN_IF_ERROR(CheckNumbers(values, name));
  ValueType type = kIntegerType;
  if (op == Op::kPValue) {
    type = kRealType;
  } else if (op == Op::kSignificant) {
    type = kBooleanType;
  } else if (op != Op::kRunCount) {
    const AggregateOp like = op == Op::kPerRun ? AggregateOp::kAvg : AggregateOp::kSum;
    type = AggregateType(like, values[0]->type()).AsReal();
  }
  return pool_.Intern({.op = op,
                       .meaning = {type},
                       .args = std::move(values),
                       .spelling = std::string(name),
                       .side = side});
}

ExprPtr ExprBuilder::Cast(ExprPtr number, ValueType type) {
  if (number->type() == type) return number;
  return Make(Op::kCast, "", {type}, {std::move(number)});
}

ExprPtr ExprBuilder::ToText(ExprPtr value) {
  if (value->type() == kTextType) return value;
  if (value->op == Op::kConstant && !value->number.is_null()) {
    return Text(RawText(value->number, value->meaning));
  }
  return Make(Op::kToText, "", {kTextType}, {std::move(value)});
}

ExprPtr ExprBuilder::InOrder(ExprPtr paths, PathOrder order) {
  Meaning meaning = paths->meaning;
  meaning.hierarchy.order = order;
  // The pool tells expressions apart by their spelling, and not by their order.
  const std::string name = Concat("order ", std::to_underlying(order));
  return Make(Op::kCast, name, meaning, {std::move(paths)});
}

Result<ExprPtr> ExprBuilder::Where(ExprPtr value, ExprPtr condition) {
  TP_RETURN_IF_ERROR(CheckCondition(*condition, "where"));
  const Meaning meaning = value->meaning;
  return Make(Op::kWhere, "where", meaning, {std::move(value), std::move(condition)});
}

Result<ExprPtr> ExprBuilder::Compose(std::shared_ptr<const Composition> composition,
                                     std::string name, Args inputs) {
  TP_RETURN_IF_ERROR(CheckNumbers(inputs, name));
  const ValueType type = composition->type;
  if (!type.is_numeric() && type != kBooleanType) return Needs(name, "to give a number", type);
  return pool_.Intern({.op = Op::kCompose,
                       .meaning = {type},
                       .args = std::move(inputs),
                       .spelling = std::move(name),
                       .composition = std::move(composition)});
}

Result<ExprPtr> ExprBuilder::LookUp(const LookedUpValues& values, ExprPtr key,
                                    std::string spelling) {
  if (key->type().kind == Kind::kTimestamp && values.index()->key_type().is_time_point()) {
    return Fail(ErrorCode::kFormula, "The look-up's key `", Excerpt(Print(key)),
                "` counts from the start of the trace. To match dates, use its variant `utc`");
  }
  return pool_.Intern({.op = Op::kLookUp,
                       .meaning = MeaningOf(values),
                       .args = {std::move(key)},
                       .spelling = std::move(spelling),
                       .projection = values.by_row(),
                       .lookup = values.index()});
}

Result<ExprPtr> ExprBuilder::Aggregate(AggregateSpec spec) {
  using enum AggregateOp;
  const std::string name = spec.spelling.substr(0, spec.spelling.find('('));
  if (spec.op == kMin || spec.op == kMax) {
    if (spec.args[0]->type() == kPathType) spec.args[0] = ToText(spec.args[0]);
  } else if (spec.op != kCount && spec.op != kDistinct && spec.op != kUnique) {
    // A condition counts as 0 or 1, so that its average is a share.
    for (ExprPtr& arg : spec.args) {
      if (arg->type() == kBooleanType) arg = Cast(arg, kIntegerType);
    }
    if (spec.op != kCovered) TP_RETURN_IF_ERROR(CheckNumbers(spec.args, name));
  }
  const Meaning input = spec.args.empty() ? Meaning() : spec.args[0]->meaning;
  const ValueType type = AggregateType(spec.op, input.type);
  Meaning meaning = type == input.type ? input : Meaning{type};
  meaning.unit = spec.op == kCount || spec.op == kDistinct ? "" : input.unit;
  return pool_.Intern({.op = Op::kAggregate,
                       .meaning = meaning,
                       .args = std::move(spec.args),
                       .spelling = std::move(spec.spelling),
                       .number = spec.percentile,
                       .aggregate = spec.op,
                       .side = spec.side});
}

Result<ExprPtr> ExprBuilder::Apply(std::string_view name, Args args) {
  if (name == "in") return In(args);
  if (name == "without_module") return ModuleFunction(name, args);
  const auto named = std::ranges::find(kOps, name, &NamedOp::name);
  TP_CHECK(named != kOps.end());
  const Op op = named->op;
  if (op >= Op::kAdd && op <= Op::kDivide) return Arithmetic(op, name, std::move(args));
  if (op >= Op::kNegate && op <= Op::kBucket) return NumberFunction(op, name, std::move(args));
  if (op == Op::kCompare) return Compare(name, named->outcomes, std::move(args));
  if (op >= Op::kAnd && op <= Op::kNot) return Logic(op, name, std::move(args));
  if (op == Op::kIsNull) return Make(op, name, {kBooleanType}, std::move(args));
  if (op == Op::kIf || op == Op::kCoalesce) return Choice(op, name, std::move(args));
  if (op == Op::kMatches || op == Op::kExtract) return RegexFunction(op, name, std::move(args));
  if (op >= Op::kCallers && op <= Op::kWithoutCallees)
    return FrameFunction(op, name, std::move(args));
  return TextFunction(op, name, std::move(args));
}

}  // namespace tracepivot
