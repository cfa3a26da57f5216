#include "core/query/formula/number_kernels.h"

#include <algorithm>
#include <cmath>

#include "core/base/calendar.h"

namespace tracepivot {
namespace {

Number Bucket(Number value, Number width) {
  if (value.is_null() || !(width > 0)) return {};
  if (!value.is_real() && !width.is_real()) {
    return Number(FloorDivide(value.cell().integer(), width.cell().integer())) * width;
  }
  // 0.3 / 0.1 is just under 3 in binary, but 0.3 belongs in the bucket that starts at 0.3.
  const double quotient = value.ToDouble() / width.ToDouble();
  const double nearest = std::round(quotient);
  const bool on_edge = std::abs(quotient - nearest) <= std::abs(nearest) * 0x1p-51;
  const double index = on_edge ? nearest : std::floor(quotient);
  const double per_unit = 1 / width.ToDouble();
  return per_unit == std::round(per_unit) ? index / per_unit : index * width.ToDouble();
}

Number RoundToWhole(Number value) {
  const Cell whole = value.ToIntegerCell();
  return whole.is_null() ? value : Number(whole, false);
}

Number RoundToDigits(Number value, Number digit_count) {
  if (value.is_null() || digit_count.is_null()) return {};
  const double digits = std::clamp(std::trunc(digit_count.ToDouble()), -300.0, 300.0);
  const double scale = std::pow(10.0, std::abs(digits));
  if (value.is_real()) {
    const double scaled = digits < 0 ? value.ToDouble() / scale : value.ToDouble() * scale;
    if (!(std::abs(scaled) < 0x1p52)) return value;
    return digits < 0 ? std::round(scaled) * scale : std::round(scaled) / scale;
  }
  if (digits >= 0) return value;
  if (scale > 1e18) return RoundToWhole(std::round(value.ToDouble() / scale) * scale);
  const auto step = static_cast<int64_t>(scale);
  const int64_t whole = value.cell().integer();
  return Number((whole / step) + (whole % step * 2 / step)) * step;
}

template <typename Function>
void ForEach(const Vector& left, const Vector& right, Vector& out, Function function) {
  for (size_t i = 0; i < out.size(); ++i) out.Set(i, function(left.Get(i), right.Get(i)));
}

Number CalculateRare(Op op, Number a, Number b, size_t argument_count) {
  if (op == Op::kNegate) return -a;
  if (op == Op::kAbs) return a < 0 ? -a : a;
  if (op == Op::kBucket) return Bucket(a, b);
  return argument_count == 1 ? RoundToWhole(a) : RoundToDigits(a, b);
}

}  // namespace

Vector Calculate(Op op, bool gives_real, const Vector& left, const Vector& right,
                 size_t argument_count) {
  Vector out(left.size(), gives_real);
  if (op == Op::kAdd) {
    ForEach(left, right, out, [](Number a, Number b) { return a + b; });
  } else if (op == Op::kSubtract) {
    ForEach(left, right, out, [](Number a, Number b) { return a - b; });
  } else if (op == Op::kMultiply) {
    ForEach(left, right, out, [](Number a, Number b) { return a * b; });
  } else if (op == Op::kDivide) {
    ForEach(left, right, out, [](Number a, Number b) { return a / b; });
  } else {
    ForEach(left, right, out,
            [&](Number a, Number b) { return CalculateRare(op, a, b, argument_count); });
  }
  return out;
}

Vector CompareNumbers(uint8_t outcomes, const Vector& left, const Vector& right) {
  Vector out(left.size(), false);
  const size_t size = out.size();
  const Cell* a = left.data();
  const Cell* b = right.data();
  Cell* results = out.data();
  if (left.is_real() == right.is_real() && !left.has_wide() && !right.has_wide()) {
    // Masks instead of branches, so that the loop is vectorised.
    const int64_t negative_flip = left.is_real() ? INT64_MAX : 0;
    const int64_t if_less = (outcomes & kLess) != 0 ? 1 : 0;
    const int64_t if_equal = (outcomes & kEqual) != 0 ? 1 : 0;
    const int64_t if_greater = (outcomes & kGreater) != 0 ? 1 : 0;
    for (size_t i = 0; i < size; ++i) {
      const int64_t x = a[i].integer() ^ ((a[i].integer() >> 63) & negative_flip);
      const int64_t y = b[i].integer() ^ ((b[i].integer() >> 63) & negative_flip);
      const int64_t unequal = x < y ? if_less : if_greater;
      const int64_t result = x == y ? if_equal : unequal;
      const int nulls = int{a[i].is_null()} | int{b[i].is_null()};
      results[i] = Cell::Integer(nulls != 0 ? Cell::kNullBits : result);
    }
    return out;
  }
  for (size_t i = 0; i < size; ++i) {
    const std::partial_ordering order = left.Get(i) <=> right.Get(i);
    if (order != std::partial_ordering::unordered) {
      // Outcome's bits are in the order less, equal, greater.
      results[i] = Cell::Integer((outcomes >> (int{order >= 0} + int{order > 0})) & 1);
    }
  }
  return out;
}

}  // namespace tracepivot
