// The C++ types that a plugin's lambdas take and return. A lambda's return type decides its
// column's type, and units carry through arithmetic: Bytes / Duration is a rate.

#pragma once

#include <concepts>
#include <optional>
#include <type_traits>

#include "core/storage/number.h"
#include "core/table/value_type.h"

namespace tracepivot {

template <ValueType Type>
struct Quantity {
  Number value;  // In base units: nanoseconds, bytes, 0.25 for 25%.
};

using Duration = Quantity<kDurationType>;
using Bytes = Quantity<kBytesType>;
using Count = Quantity<kIntegerType>;
using Id = Quantity<kIdType>;
using Percent = Quantity<kPercentType>;
using Timestamp = Quantity<kTimestampType>;
using DateTime = Quantity<kDateTimeType>;

template <ValueType Type>
  requires(!Type.is_time_point())
Quantity<Type> operator+(Quantity<Type> a, Quantity<Type> b) {
  return {a.value + b.value};
}

template <ValueType Type>
auto operator-(Quantity<Type> a, Quantity<Type> b) {
  return Quantity<(Type.is_time_point() ? kDurationType : Type)>{a.value - b.value};
}

template <ValueType A, ValueType B>
auto operator*(Quantity<A> a, Quantity<B> b) {
  constexpr ValueType kProduct{Kind::kNumber, A.is_real || B.is_real, A.time_power + B.time_power,
                               A.byte_power + B.byte_power};
  return Quantity<kProduct>{a.value * b.value};
}

template <ValueType A, ValueType B>
auto operator/(Quantity<A> a, Quantity<B> b) {
  constexpr ValueType kQuotient{A.has_unit() && A.SameUnit(B) ? Kind::kPercent : Kind::kNumber,
                                true, A.time_power - B.time_power, A.byte_power - B.byte_power};
  return Quantity<kQuotient>{a.value / b.value};
}

// How a C++ type maps to a column's type and values. Text is handled by Lookup().
template <typename T>
struct ValueTraits;

template <ValueType Type>
struct ValueTraits<Quantity<Type>> {
  static constexpr ValueType kType = Type;
  static Number ToNumber(Quantity<Type> quantity) { return quantity.value; }
  static Quantity<Type> FromNumber(Number number) { return {number}; }
};

template <std::integral T>
struct ValueTraits<T> {
  static constexpr ValueType kType = std::same_as<T, bool> ? kBooleanType : kIntegerType;
  static Number ToNumber(T value) { return static_cast<int64_t>(value); }
  // There is no FromNumber(), because a sum may not fit. Take a Count.
};

template <>
struct ValueTraits<double> {
  static constexpr ValueType kType = kRealType;
  static Number ToNumber(double value) { return value; }
  static double FromNumber(Number number) { return number.ToDouble(); }
};

template <typename T>
struct ValueTraits<std::optional<T>> {
  static constexpr ValueType kType = ValueTraits<T>::kType;
  static Number ToNumber(const std::optional<T>& value) {
    return value ? ValueTraits<T>::ToNumber(*value) : Number();
  }
};

template <typename T>
Cell ToCell(const T& value) {
  const Number number = ValueTraits<T>::ToNumber(value);
  return ValueTraits<T>::kType.is_real ? Cell::Real(number.ToDouble()) : number.ToIntegerCell();
}

}  // namespace tracepivot
