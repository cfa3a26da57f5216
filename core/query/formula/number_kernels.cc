#include "core/query/formula/number_kernels.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/base/calendar.h"
#include "core/storage/cell_pair.h"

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
    const auto unscaled = [&](double count) { return digits < 0 ? count * scale : count / scale; };
    // 1.005 * 100 is just under 100.5 in binary, but 100.5 / 100 is the same real as 1.005.
    const double size = std::abs(value.ToDouble());
    const double below = std::floor(std::abs(scaled));
    const bool goes_up = size >= unscaled(below + 0.5) && size != unscaled(below);
    return std::copysign(unscaled(below + (goes_up ? 1 : 0)), scaled);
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
  if (op == Op::kSqrt) return std::sqrt(a.ToDouble());
  if (op == Op::kLog10) return std::log10(a.ToDouble());
  if (op == Op::kBucket) return Bucket(a, b);
  TP_CHECK(op == Op::kRound);
  return argument_count == 1 ? RoundToWhole(a) : RoundToDigits(a, b);
}

// Compares two values at a time with SIMD. Returns how many it compared: all but an odd last one.
template <typename Pair>
size_t ComparePairs(uint8_t outcomes, const Vector& left, const Vector& right, Cell* results) {
  const uint64_t if_equal = (outcomes & kEqual) != 0 ? 1 : 0;
  const uint64_t flip_if_less = ((outcomes & kLess) != 0 ? 1 : 0) ^ if_equal;
  const uint64_t flip_if_greater = ((outcomes & kGreater) != 0 ? 1 : 0) ^ if_equal;
  const Cell* left_cells = left.data();
  const Cell* right_cells = right.data();
  const size_t count = left.size() & ~size_t{1};
  const size_t right_mask = right.size() < left.size() ? 0 : ~size_t{0};
  for (size_t i = 0; i < count; i += 2) {
    const CellPair a = LoadPair(left_cells + i);
    const CellPair b = LoadPair(right_cells + (i & right_mask));
    const auto less = std::bit_cast<CellPair>(std::bit_cast<Pair>(a) < std::bit_cast<Pair>(b));
    const auto greater = std::bit_cast<CellPair>(std::bit_cast<Pair>(a) > std::bit_cast<Pair>(b));
    const CellPair result = (less & flip_if_less) ^ (greater & flip_if_greater) ^ if_equal;
    StorePair(((a == kNullPair) | (b == kNullPair)) ? kNullPair : result, results + i);
  }
  return count;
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
  const size_t size = left.size();
  Vector out = Vector::Unfilled(size, false);
  Cell* results = out.data();
  size_t done = 0;
  if (left.is_real() == right.is_real() && !left.has_wide() && !right.has_wide()) {
    done = left.is_real() ? ComparePairs<RealPair>(outcomes, left, right, results)
                          : ComparePairs<IntegerPair>(outcomes, left, right, results);
  }
  for (size_t i = done; i < size; ++i) {
    results[i] = Cell::Null();
    const std::partial_ordering order = left.Get(i) <=> right.Get(right.size() < size ? 0 : i);
    if (order != std::partial_ordering::unordered) {
      // Outcome's bits are in the order less, equal, greater.
      results[i] = Cell::Integer((outcomes >> (int{order >= 0} + int{order > 0})) & 1);
    }
  }
  return out;
}

}  // namespace tracepivot
