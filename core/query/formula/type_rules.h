// Which types an operation accepts, and how units carry through it.

#pragma once

#include <optional>
#include <string>

#include "core/query/formula/expr.h"

namespace tracepivot {

// "a duration", "text": for messages.
std::string DescribeType(ValueType type);

constexpr bool IsNumberOrNull(ValueType type) {
  return type.is_numeric() || type.kind == Kind::kNull;
}
constexpr bool IsTextual(ValueType type) { return type == kTextType || type == kPathType; }

// The type in which two numbers can be compared or chosen between. A number without a unit goes
// with any unit, and counts in its base unit. None if the units differ.
std::optional<ValueType> CommonNumericType(ValueType a, ValueType b);

// Of adding, subtracting, multiplying or dividing. None if the units do not allow it.
std::optional<ValueType> ArithmeticType(Op op, const Expr& left, const Expr& right);

ValueType AggregateType(AggregateOp op, ValueType input);

}  // namespace tracepivot
