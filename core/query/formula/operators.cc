// The part of ExprBuilder that types arithmetic, comparisons, logic and choices.

#include <algorithm>
#include <span>
#include <utility>

#include "core/query/formula/date_literal.h"
#include "core/query/formula/expr_builder.h"
#include "core/query/formula/operands.h"
#include "core/query/formula/printer.h"
#include "core/query/formula/type_rules.h"

namespace tracepivot {
namespace {

std::unexpected<Error> Mismatch(std::string_view user, ValueType a, ValueType b) {
  return Fail(ErrorCode::kFormula, "`", user, "` cannot combine ", DescribeType(a), " with ",
              DescribeType(b));
}

// For values that meet in the type `common`. The message spells the value out, since a name may
// hide that it has lost its unit: `duration / 1ms as duration`.
Status CheckUnits(std::span<const ExprPtr> values, ValueType common, std::string_view user) {
  for (const ExprPtr& value : values) {
    if (!common.has_unit() || value->type().has_unit() || CountsInBaseUnit(*value, common))
      continue;
    return Fail(ErrorCode::kFormula, "`", user, "` cannot combine ", DescribeType(common),
                " with `", Excerpt(Print(value)),
                "`, which has no unit. Multiply it by its unit, or use plain numbers for both");
  }
  return {};
}

// For values that meet: if one is text, the others are wanted as text.
void WriteOutBesideText(ExprBuilder& build, std::span<ExprPtr> values) {
  if (std::ranges::none_of(values, [](const ExprPtr& value) { return IsTextual(value->type()); })) {
    return;
  }
  for (ExprPtr& value : values) value = AsWritten(build, value);
}

}  // namespace

Result<ExprPtr> ExprBuilder::Arithmetic(Op op, std::string_view name, Args args) {
  TP_RETURN_IF_ERROR(CheckNumbers(args, name));
  const std::optional<ValueType> type = ArithmeticType(op, *args[0], *args[1]);
  if (!type) return Mismatch(name, args[0]->type(), args[1]->type());
  if (op == Op::kAdd || op == Op::kSubtract) TP_RETURN_IF_ERROR(CheckUnits(args, *type, name));
  return Make(op, name, {*type}, std::move(args));
}

Result<ExprPtr> ExprBuilder::NumberFunction(Op op, std::string_view name, Args args) {
  TP_RETURN_IF_ERROR(CheckNumbers(args, name));
  ValueType type = args[0]->type();
  if (op == Op::kNegate && args[0]->op == Op::kConstant) {
    return Constant(-args[0]->number, type, "-" + args[0]->spelling);
  }
  if (op == Op::kBucket) {
    const std::optional<ValueType> common = CommonNumericType(type, args[1]->type());
    if (!common) return Mismatch(name, type, args[1]->type());
    type = *common;
    TP_RETURN_IF_ERROR(CheckUnits(args, type, name));
  } else if (op == Op::kSqrt) {
    type = SquareRootType(type);
  } else if (op == Op::kLog10) {
    type = kRealType;
  } else if (op == Op::kRound && args.size() == 1) {
    type.is_real = false;
  } else if (op == Op::kRound && args[1]->type().has_unit()) {
    return Needs(name, "a count of digits", args[1]->type());
  }
  return Make(op, name, {type}, std::move(args));
}

Result<ExprPtr> ExprBuilder::DateFromText(const Expr& text, ValueType type) {
  const std::optional<int64_t> nanos = ParseDateLiteral(text.text);
  if (!nanos) {
    return Fail(ErrorCode::kFormula, Excerpt(text.spelling),
                " is not a date. Write it like '2025-01-31 14:30:00.250'");
  }
  return Constant(*nanos, {type.kind, false, type.time_power}, text.spelling);
}

Result<ExprPtr> ExprBuilder::Compare(std::string_view name, uint8_t outcomes, Args args) {
  for (const size_t i : {0, 1}) {
    const ValueType other = args[1 - i]->type();
    if (IsTextConstant(*args[i]) && other.is_time_point() && other.kind != Kind::kTimestamp) {
      TP_ASSIGN_OR_RETURN(args[i], DateFromText(*args[i], other));
    }
  }
  WriteOutBesideText(*this, args);
  const ValueType a = args[0]->type();
  const ValueType b = args[1]->type();
  if (a.kind == Kind::kNull || b.kind == Kind::kNull) {
    return Make(Op::kCompare, name, {kBooleanType}, std::move(args), outcomes);
  }
  if (IsTextual(a) || IsTextual(b)) {
    if (!CanSpell(a) || !CanSpell(b)) return Mismatch(name, a, b);
    return Make(Op::kCompareText, name, {kBooleanType}, {ToText(args[0]), ToText(args[1])},
                outcomes);
  }
  const std::optional<ValueType> common = CommonNumericType(a, b);
  if (a.is_numeric() != b.is_numeric() || !common) return Mismatch(name, a, b);
  TP_RETURN_IF_ERROR(CheckUnits(args, *common, name));
  return Make(Op::kCompare, name, {kBooleanType}, std::move(args), outcomes);
}

Result<ExprPtr> ExprBuilder::In(const Args& args) {
  Args tests;
  for (size_t i = 1; i < args.size(); ++i) {
    TP_ASSIGN_OR_RETURN(tests.emplace_back(), Compare("=", kEqual, {args[0], args[i]}));
  }
  return Logic(Op::kOr, "or", std::move(tests));
}

Result<ExprPtr> ExprBuilder::Logic(Op op, std::string_view name, Args args) {
  for (const ExprPtr& arg : args) TP_RETURN_IF_ERROR(CheckCondition(*arg, name));
  return Make(op, name, {kBooleanType}, std::move(args));
}

Result<ExprPtr> ExprBuilder::Choice(Op op, std::string_view name, Args args) {
  if (op == Op::kIf) TP_RETURN_IF_ERROR(CheckCondition(*args[0], name));
  const std::span<ExprPtr> values = std::span(args).subspan(op == Op::kIf ? 1 : 0);
  WriteOutBesideText(*this, values);
  ValueType type;
  for (const ExprPtr& value : values) {
    const ValueType next = value->type();
    std::optional<ValueType> common;
    if (IsTextual(type) || IsTextual(next)) {
      if (CanSpell(type) && CanSpell(next)) common = kTextType;
    } else if (type.is_numeric() == next.is_numeric() || type == ValueType() ||
               next == ValueType()) {
      common = CommonNumericType(type, next);
    }
    if (!common) return Mismatch(name, type, next);
    type = *common;
  }
  TP_RETURN_IF_ERROR(CheckUnits(values, type, name));
  for (ExprPtr& value : values) value = type == kTextType ? ToText(value) : Cast(value, type);
  return Make(op, name, {type}, std::move(args));
}

}  // namespace tracepivot
