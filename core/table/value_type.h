// What a column's cells mean: how they are read, shown and aggregated, and which unit they have.

#pragma once

#include <cstdint>
#include <string_view>

namespace tracepivot {

enum class Kind : uint8_t {
  kNull,  // The literal `null`, which fits anywhere.
  kBoolean,
  kNumber,  // With a unit if one of the powers is not zero.
  kId,      // A number that names something: never added up, and shown without separators.
  kPercent,
  kTimestamp,      // Nanoseconds on a trace's clock.
  kDateTime,       // Nanoseconds since 1970, UTC.
  kLocalDateTime,  // The same, as a clock on the wall shows it.
  kText,
  kPath,
};

struct ValueType {
  Kind kind = Kind::kNull;
  bool is_real = false;
  int8_t time_power = 0;  // Of nanoseconds: 1 for a duration, -1 for a rate.
  int8_t byte_power = 0;

  [[nodiscard]] constexpr bool is_time_point() const {
    return kind == Kind::kTimestamp || kind == Kind::kDateTime || kind == Kind::kLocalDateTime;
  }
  [[nodiscard]] constexpr bool is_numeric() const {
    return kind == Kind::kNumber || kind == Kind::kId || kind == Kind::kPercent || is_time_point();
  }
  [[nodiscard]] constexpr bool has_unit() const { return time_power != 0 || byte_power != 0; }
  [[nodiscard]] constexpr bool SameUnit(ValueType other) const {
    return time_power == other.time_power && byte_power == other.byte_power;
  }
  [[nodiscard]] constexpr ValueType AsReal() const { return {kind, true, time_power, byte_power}; }

  constexpr bool operator==(const ValueType&) const = default;
};

inline constexpr ValueType kBooleanType{Kind::kBoolean};
inline constexpr ValueType kIntegerType{Kind::kNumber};
inline constexpr ValueType kRealType{Kind::kNumber, true};
inline constexpr ValueType kIdType{Kind::kId};
inline constexpr ValueType kPercentType{Kind::kPercent, true};
inline constexpr ValueType kDurationType{Kind::kNumber, false, 1};
inline constexpr ValueType kBytesType{Kind::kNumber, false, 0, 1};
inline constexpr ValueType kRateType{Kind::kNumber, true, -1};
inline constexpr ValueType kTimestampType{Kind::kTimestamp, false, 1};
inline constexpr ValueType kDateTimeType{Kind::kDateTime, false, 1};
inline constexpr ValueType kLocalDateTimeType{Kind::kLocalDateTime, false, 1};
inline constexpr ValueType kTextType{Kind::kText};
inline constexpr ValueType kPathType{Kind::kPath};

// "integer", "duration", "rate" and so on, as the API spells them.
std::string_view TypeName(ValueType type);

}  // namespace tracepivot
