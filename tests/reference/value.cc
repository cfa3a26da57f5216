#include "tests/reference/value.h"

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "core/base/numbers.h"
#include "core/base/strings.h"

namespace tracepivot::reference {

double Value::number() const {
  if (is_null() || type == Type::kText) return NAN;
  return type == Type::kReal ? real : static_cast<double>(integer);
}

Value Boolean(bool value) { return {.type = Value::Type::kBoolean, .integer = value ? 1 : 0}; }

Value Integer(__int128 value) {
  if (value > INT64_MAX || value < -INT64_MAX) return Real(static_cast<double>(value));
  return {.type = Value::Type::kInteger, .integer = static_cast<int64_t>(value)};
}

Value IntegerOrNull(std::optional<int64_t> value) { return value ? Integer(*value) : Value(); }

Value Real(double value) {
  return std::isfinite(value) ? Value{.type = Value::Type::kReal, .real = value + 0.0} : Value();
}

Value Text(const std::string& value) {
  static std::unordered_set<std::string> texts;
  return {.type = Value::Type::kText, .text = *texts.insert(value).first};
}

Value Path(const Frames& frames) { return frames.empty() ? Value() : Text(Join(frames, ";")); }

Value Arithmetic(char operation, const Value& a, const Value& b) {
  if (operation == '/') return Real(a.number() / b.number());
  const auto apply = [operation](auto x, auto y) {
    if (operation == '*') return x * y;
    return operation == '+' ? x + y : x - y;
  };
  if (a.is_integer() && b.is_integer()) {
    return Integer(apply(__int128{a.integer}, __int128{b.integer}));
  }
  return Real(apply(a.number(), b.number()));
}

Value Absolute(const Value& value) {
  return value.number() < 0 ? Arithmetic('-', Integer(0), value) : value;
}

int Compare(const Value& a, const Value& b) {
  if (a.type == Value::Type::kText) return std::clamp(CompareNatural(a.text, b.text), -1, 1);
  const auto order = [](auto x, auto y) { return static_cast<int>(x > y) - (x < y); };
  if (a.is_integer() && b.is_integer()) return order(a.integer, b.integer);
  // A long double holds every integer and every real.
  return order(static_cast<long double>(a.integer) + a.real,
               static_cast<long double>(b.integer) + b.real);
}

bool Agree(const Value& a, const Value& b) {
  if (a.type != Value::Type::kReal && b.type != Value::Type::kReal) {
    return a.type == b.type && a.integer == b.integer && a.text == b.text;
  }
  // A double would hide the low digits of a large integer.
  if ((a.is_integer() || b.is_integer()) && std::abs(a.number()) > 0x1p53) return false;
  return std::abs(a.number() - b.number()) <= 1e-9 * std::max(1.0, std::abs(a.number()));
}

std::string Spell(const Value& value) {
  if (value.is_null()) return "null";
  if (value.type == Value::Type::kText) return std::string(value.text);
  if (value.type == Value::Type::kBoolean) return value.is_true() ? "true" : "false";
  return value.is_integer() ? Concat(value.integer) : RealToText(value.real);
}

}  // namespace tracepivot::reference
