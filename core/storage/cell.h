// One value of any column, in eight bytes. The column's type says how to read it.

#pragma once

#include <bit>
#include <cstdint>
#include <limits>

namespace tracepivot {

using RowId = uint32_t;
using Code = uint32_t;  // A text's index in its StringPool.

// Null is the bit pattern of both the smallest int64 and the double -0.0. No value uses it, so one
// comparison finds nulls of every type, and equal values always have equal bits.
class Cell {
 public:
  static constexpr int64_t kNullBits = std::numeric_limits<int64_t>::min();

  constexpr Cell() = default;

  static constexpr Cell Null() { return {}; }
  // Also for codes, path nodes and times.
  static constexpr Cell Integer(int64_t value) { return Cell(value); }
  static constexpr Cell Boolean(bool value) { return Cell(value ? 1 : 0); }
  // NaN and the infinities become null.
  static constexpr Cell Real(double value) {
    return __builtin_isfinite(value) ? Cell(std::bit_cast<int64_t>(value + 0.0)) : Null();
  }

  [[nodiscard]] constexpr bool is_null() const { return bits_ == kNullBits; }
  [[nodiscard]] constexpr bool is_true() const { return bits_ == 1; }
  [[nodiscard]] constexpr int64_t integer() const { return bits_; }
  [[nodiscard]] constexpr double real() const { return std::bit_cast<double>(bits_); }
  [[nodiscard]] constexpr uint32_t code() const { return static_cast<uint32_t>(bits_); }

  constexpr bool operator==(const Cell&) const = default;

 private:
  constexpr explicit Cell(int64_t bits) : bits_(bits) {}

  int64_t bits_ = kNullBits;
};

// Turns the bits of reals into integers that are in the same order, and back.
// Without `is_real` it changes nothing. It has no branch, so one loop can serve both types.
constexpr int64_t FlipIfNegative(int64_t bits, bool is_real = true) {
  return bits ^ ((bits >> 63) & (is_real ? INT64_MAX : 0));
}

}  // namespace tracepivot
