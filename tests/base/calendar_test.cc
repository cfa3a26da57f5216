#include "core/base/calendar.h"

#include <gtest/gtest.h>

#include <cstdlib>
#include <ctime>

namespace tracepivot {
namespace {

TEST(Calendar, FloorDivideRoundsDown) {
  EXPECT_EQ(FloorDivide(7, 2), 3);
  EXPECT_EQ(FloorDivide(-7, 2), -4);
  EXPECT_EQ(FloorDivide(7, -2), -4);
  EXPECT_EQ(FloorDivide(-8, 2), -4);
}

TEST(Calendar, AgreesWithTheCLibraryWhereverNanosecondsReach) {
  for (int64_t days = -106'752; days <= 106'752; days += 3) {
    const std::time_t seconds = days * kSecondsPerDay;
    std::tm parts{};
    gmtime_r(&seconds, &parts);
    const Date date{parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday};
    ASSERT_EQ(DateFromDays(days), date) << days;
    ASSERT_EQ(DaysFromDate(date), days);
  }
}

TEST(Calendar, LocalOffsetFollowsDaylightSaving) {
  setenv("TZ", "EST5EDT,M3.2.0,M11.1.0", 1);
  tzset();
  constexpr int64_t kHour = 3600 * kNanosPerSecond;
  const int64_t change = ((DaysFromDate({2025, 3, 9}) * 24) + 7) * kHour;
  EXPECT_EQ(LocalOffsetNanos(change - 1), -5 * kHour);
  EXPECT_EQ(LocalOffsetNanos(change), -4 * kHour);
}

}  // namespace
}  // namespace tracepivot
