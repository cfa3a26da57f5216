// The Gregorian calendar, and the host's time zone.

#pragma once

#include <cstdint>

namespace tracepivot {

inline constexpr int64_t kNanosPerSecond = 1'000'000'000;
inline constexpr int64_t kSecondsPerDay = 86'400;

struct Date {
  int year = 1970;
  int month = 1;
  int day = 1;

  bool operator==(const Date&) const = default;
};

constexpr int64_t FloorDivide(int64_t value, int64_t divisor) {
  const bool rounded_up = value % divisor != 0 && (value < 0) != (divisor < 0);
  return (value / divisor) - (rounded_up ? 1 : 0);
}

// Days are counted from 1970-01-01, and years are positive.
int64_t DaysFromDate(Date date);
Date DateFromDays(int64_t days);

// What to add to a UTC time to get the time on a local clock at that moment.
int64_t LocalOffsetNanos(int64_t utc_nanos);

}  // namespace tracepivot
