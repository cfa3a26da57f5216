// Arithmetic on one value: an integer for as long as the result fits 64 bits, and a real after
// that. A null input, a zero divisor or a result that is not finite gives null.

#pragma once

#include <compare>
#include <cstdint>

#include "core/storage/cell.h"

namespace tracepivot {

class Number {
 public:
  constexpr Number() = default;
  constexpr Number(Cell cell, bool is_real) : cell_(cell), is_real_(is_real) {}
  // NOLINTBEGIN(google-explicit-constructor)
  constexpr Number(int64_t value) : cell_(Cell::Integer(value)) {}
  constexpr Number(int value) : cell_(Cell::Integer(value)) {}
  constexpr Number(double value) : cell_(Cell::Real(value)), is_real_(true) {}
  // NOLINTEND(google-explicit-constructor)

  [[nodiscard]] constexpr bool is_null() const { return cell_.is_null(); }
  [[nodiscard]] constexpr bool is_real() const { return is_real_; }
  [[nodiscard]] constexpr Cell cell() const { return cell_; }

  // NaN for null.
  [[nodiscard]] constexpr double ToDouble() const {
    if (is_null()) return __builtin_nan("");
    return is_real_ ? cell_.real() : static_cast<double>(cell_.integer());
  }

  // Rounds a real to the nearest integer, and gives null if that does not fit.
  [[nodiscard]] Cell ToIntegerCell() const {
    if (!is_real_ || is_null()) return cell_;
    const double rounded = __builtin_round(cell_.real());
    return __builtin_fabs(rounded) < 0x1p63 ? Cell::Integer(static_cast<int64_t>(rounded))
                                            : Cell::Null();
  }

  friend Number operator+(Number a, Number b) {
    int64_t sum = 0;
    const bool exact = BothIntegers(a, b) && !__builtin_add_overflow(a.bits(), b.bits(), &sum);
    return exact && sum != Cell::kNullBits ? Number(sum) : Number(a.ToDouble() + b.ToDouble());
  }
  friend Number operator-(Number a) {
    return a.is_real_ || a.is_null() ? Number(-a.ToDouble()) : Number(-a.bits());
  }
  friend Number operator-(Number a, Number b) { return a + -b; }
  friend Number operator*(Number a, Number b) {
    const double estimate = a.ToDouble() * b.ToDouble();
    // The estimate spares nearly every product the overflow check, which is slow in Wasm.
    if (BothIntegers(a, b) && __builtin_fabs(estimate) < 0x1p62) return a.bits() * b.bits();
    int64_t product = 0;
    const bool exact = BothIntegers(a, b) && !__builtin_mul_overflow(a.bits(), b.bits(), &product);
    return exact && product != Cell::kNullBits ? Number(product) : Number(estimate);
  }
  friend Number operator/(Number a, Number b) { return a.ToDouble() / b.ToDouble(); }

  // Exact between an integer and a real too. Null is unordered.
  friend std::partial_ordering operator<=>(Number a, Number b) {
    if (BothIntegers(a, b)) return a.bits() <=> b.bits();
    const std::partial_ordering rough = a.ToDouble() <=> b.ToDouble();
    if (rough != 0 || a.is_real_ == b.is_real_) return rough;
    if (__builtin_fabs(a.ToDouble()) >= 0x1p63) {
      return (a.is_real_ ? a.ToDouble() : -b.ToDouble()) <=> 0.0;
    }
    return a.ToIntegerCell().integer() <=> b.ToIntegerCell().integer();
  }
  friend bool operator==(Number a, Number b) { return (a <=> b) == 0; }

 private:
  static bool BothIntegers(Number a, Number b) {
    return !a.is_real_ && !b.is_real_ && !a.is_null() && !b.is_null();
  }
  [[nodiscard]] int64_t bits() const { return cell_.integer(); }

  Cell cell_;
  bool is_real_ = false;
};

}  // namespace tracepivot
