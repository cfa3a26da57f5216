#include "core/base/calendar.h"

#include <array>
#include <ctime>

namespace tracepivot {

int64_t DaysFromDate(Date date) {
  static constexpr std::array<int, 12> kDaysBefore = {0,   31,  59,  90,  120, 151,
                                                      181, 212, 243, 273, 304, 334};
  const auto leap_days_through = [](int year) { return (year / 4) - (year / 100) + (year / 400); };
  const int leap_days =
      leap_days_through(date.month > 2 ? date.year : date.year - 1) - leap_days_through(1969);
  return (int64_t{date.year - 1970} * 365) + leap_days + kDaysBefore[date.month - 1] + date.day - 1;
}

Date DateFromDays(int64_t days) {
  Date date{.year = 1971 + static_cast<int>(days / 365)};
  while (DaysFromDate(date) > days) --date.year;
  date.month = 12;
  while (DaysFromDate(date) > days) --date.month;
  date.day += static_cast<int>(days - DaysFromDate(date));
  return date;
}

int64_t LocalOffsetNanos(int64_t utc_nanos) {
  // Asking the host is slow, rows come roughly in time order, and zones change on whole minutes.
  static int64_t cached_minute = INT64_MIN;
  static int64_t cached_offset = 0;
  const int64_t minute = FloorDivide(utc_nanos, 60 * kNanosPerSecond);
  if (minute != cached_minute) {
    const std::time_t seconds = minute * 60;
    std::tm local{};
    localtime_r(&seconds, &local);
    cached_minute = minute;
    cached_offset = int64_t{local.tm_gmtoff} * kNanosPerSecond;
  }
  return cached_offset;
}

}  // namespace tracepivot
