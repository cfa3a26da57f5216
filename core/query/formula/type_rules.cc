#include "core/query/formula/type_rules.h"

#include <algorithm>
#include <cstdlib>

#include "core/base/strings.h"

namespace tracepivot {
namespace {

constexpr int kMaxPower = 8;

// What is left of a type when it is used as an amount: an id is a number, and a time a duration.
ValueType AsAmount(ValueType type) {
  if (type.kind != Kind::kPercent) type.kind = Kind::kNumber;
  return type;
}

bool IsPart(const Expr& part, const Expr& whole) {
  if (whole.op == Op::kTotal || whole.op == Op::kParent) return true;
  const bool conditional =
      part.op == Op::kAggregate && !part.args.empty() && part.args[0]->op == Op::kWhere;
  if (!conditional || whole.op != Op::kAggregate || part.aggregate != whole.aggregate) return false;
  return whole.args.empty() || whole.args[0] == part.args[0]->args[0];
}

// False if a literal is a factor. `part / whole` is shown as a percentage, but `100 * part / whole`
// is one already, and must not be multiplied by 100 again.
bool IsMeasured(const Expr& expr) {
  if (expr.op == Op::kMultiply) return IsMeasured(*expr.args[0]) && IsMeasured(*expr.args[1]);
  return expr.op != Op::kConstant;
}

bool IsUnscaled(const Expr& expr, bool may_read_columns) {
  const ValueType type = expr.type();
  if (!type.is_numeric()) return true;  // Null, or the condition of an `if` or a `where`.
  if (type.kind != Kind::kNumber || type.has_unit()) return false;
  switch (expr.op) {
    case Op::kColumn:
    case Op::kLookUp:
    case Op::kCompose:
    case Op::kToNumber:
      return may_read_columns;
    case Op::kAggregate:
      return expr.aggregate != AggregateOp::kCount && expr.aggregate != AggregateOp::kDistinct &&
             IsUnscaled(*expr.args[0], may_read_columns);
    case Op::kMultiply:
    case Op::kDivide:
    case Op::kSqrt:
    case Op::kLog10:
      may_read_columns = false;
      break;
    default:
      break;
  }
  return std::ranges::all_of(
      expr.args, [&](const ExprPtr& arg) { return IsUnscaled(*arg, may_read_columns); });
}

std::optional<ValueType> ProductType(Op op, const Expr& left, const Expr& right) {
  const ValueType a = left.type();
  const ValueType b = right.type();
  const int sign = op == Op::kDivide ? -1 : 1;
  const int time = a.time_power + (sign * b.time_power);
  const int bytes = a.byte_power + (sign * b.byte_power);
  if (std::abs(time) > kMaxPower || std::abs(bytes) > kMaxPower) return std::nullopt;
  ValueType type{Kind::kNumber, op == Op::kDivide || a.is_real || b.is_real,
                 static_cast<int8_t>(time), static_cast<int8_t>(bytes)};
  if (op == Op::kDivide && !type.has_unit()) {
    // Dividing by a literal such as 1s converts a unit. Dividing like by like gives a share.
    const bool measured = IsMeasured(left) && right.op != Op::kConstant;
    if (measured && (a.has_unit() || IsPart(left, right))) type.kind = Kind::kPercent;
  }
  return type;
}

}  // namespace

std::string DescribeType(ValueType type) {
  const std::string_view name = TypeName(type);
  if (name == "text" || name == "bytes") return std::string(name);
  if (name == "boolean") return "a condition";
  if (name == "integer" || name == "real" || name == "percent" || name == "id") return "a number";
  return type.is_time_point() && type.kind != Kind::kTimestamp ? "a date" : Concat("a ", name);
}

std::optional<ValueType> CommonNumericType(ValueType a, ValueType b) {
  if (a.kind == Kind::kNull) return b;
  if (b.kind == Kind::kNull) return a;
  if (a.has_unit() && b.has_unit() && !a.SameUnit(b)) return std::nullopt;
  if (a.is_time_point() && b.is_time_point() && a.kind != b.kind) return std::nullopt;
  const auto weight = [](ValueType type) {
    return (type.has_unit() ? 2 : 0) + (type.kind != Kind::kNumber ? 1 : 0);
  };
  ValueType common = weight(b) > weight(a) ? b : a;
  common.is_real = a.is_real || b.is_real;
  return common;
}

bool CountsInBaseUnit(const Expr& plain, ValueType type) {
  return IsUnscaled(plain, type.time_power == 0);
}

std::optional<ValueType> ArithmeticType(Op op, const Expr& left, const Expr& right) {
  if (op == Op::kMultiply || op == Op::kDivide) return ProductType(op, left, right);
  const ValueType a = left.type();
  const ValueType b = right.type();
  const std::optional<ValueType> common = CommonNumericType(a, b);
  if (!common) return std::nullopt;
  const bool shifts_a_time =
      a.is_time_point() != b.is_time_point() && (a.is_time_point() || op == Op::kAdd);
  return shifts_a_time ? *common : AsAmount(*common);
}

ValueType SquareRootType(ValueType type) {
  if (type.time_power % 2 != 0 || type.byte_power % 2 != 0) return kRealType;
  return {Kind::kNumber, true, static_cast<int8_t>(type.time_power / 2),
          static_cast<int8_t>(type.byte_power / 2)};
}

ValueType AggregateType(AggregateOp op, ValueType input) {
  switch (op) {
    case AggregateOp::kCount:
    case AggregateOp::kDistinct:
      return kIntegerType;
    case AggregateOp::kCovered:
      return kDurationType;
    case AggregateOp::kSum:
      return AsAmount(input);
    case AggregateOp::kAvg:
    case AggregateOp::kPercentile:
      // A time stays in whole nanoseconds: as a real, a date would lose its last digits.
      return input.is_time_point() ? input : AsAmount(input).AsReal();
    case AggregateOp::kStddev:
      return AsAmount(input).AsReal();
    case AggregateOp::kWeightedAvg:
      return input.is_time_point() ? input.AsReal() : AsAmount(input).AsReal();
    case AggregateOp::kMin:
    case AggregateOp::kMax:
    case AggregateOp::kUnique:
      break;
  }
  return input;
}

}  // namespace tracepivot
