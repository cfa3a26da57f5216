// Arithmetic and comparison over vectors of numbers.

#pragma once

#include "core/query/formula/expr.h"
#include "core/storage/vector.h"

namespace tracepivot {

// An operation from kAdd to kBucket. With one argument, `right` is ignored.
Vector Calculate(Op op, bool gives_real, const Vector& left, const Vector& right,
                 size_t argument_count);

// A constant on the right need only have two values.
Vector CompareNumbers(uint8_t outcomes, const Vector& left, const Vector& right);

}  // namespace tracepivot
