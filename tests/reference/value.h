// One value of the reference evaluator, with SQL's rules for null.
//
// This folder is the engine's specification as slow, plain code: boxed values, lists of rows, and
// nothing shared between groups. It must never use core/query or core/storage.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tracepivot::reference {

using Frames = std::vector<std::string>;

struct Value {
  enum class Type : uint8_t { kNull, kBoolean, kInteger, kReal, kText };

  [[nodiscard]] bool is_null() const { return type == Type::kNull; }
  [[nodiscard]] bool is_true() const { return type == Type::kBoolean && integer != 0; }
  [[nodiscard]] bool is_false() const { return type == Type::kBoolean && integer == 0; }
  [[nodiscard]] bool is_integer() const { return type == Type::kInteger; }
  // NaN for null and text.
  [[nodiscard]] double number() const;

  Type type = Type::kNull;
  int64_t integer = 0;
  double real = 0;
  std::string_view text;  // Never freed, so that a value is cheap to copy.
};

Value Boolean(bool value);
// A real if it outgrows 64 bits.
Value Integer(__int128 value);
Value IntegerOrNull(std::optional<int64_t> value);
// Null unless it is finite.
Value Real(double value);
Value Text(const std::string& value);
// "a;b;c", or null without frames.
Value Path(const Frames& frames);

// `operation` is one of + - * /.
Value Arithmetic(char operation, const Value& a, const Value& b);
Value Absolute(const Value& value);

// Of two values that are not null. Text is in natural order.
int Compare(const Value& a, const Value& b);

// Reals may differ by rounding. All else must be equal.
bool Agree(const Value& a, const Value& b);

std::string Spell(const Value& value);

}  // namespace tracepivot::reference
