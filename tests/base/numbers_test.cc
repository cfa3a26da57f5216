#include "core/base/numbers.h"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <random>

namespace tracepivot {
namespace {

TEST(ParseInteger, TakesTheWholeRangeButNull) {
  EXPECT_EQ(ParseInteger("+12"), 12);
  EXPECT_EQ(ParseInteger("007"), 7);
  EXPECT_EQ(ParseInteger("9223372036854775807"), INT64_MAX);
  EXPECT_EQ(ParseInteger("-9223372036854775807"), -INT64_MAX);
  for (const char* text : {"", "-", "+-1", "1 ", "1.0", "0x1", "9223372036854775808",
                           "-9223372036854775808", "18446744073709551617"}) {
    EXPECT_EQ(ParseInteger(text), std::nullopt) << text;
  }
}

TEST(ParseReal, TakesFiniteValuesOnly) {
  EXPECT_EQ(ParseReal("+1.5e3"), 1500);
  EXPECT_EQ(ParseReal("-.25"), -0.25);
  EXPECT_EQ(ParseReal("1e-999"), 0);
  for (const char* text : {"", "+", "+-1", "1,5", "1e", "1e999", "nan", "inf", " 1"}) {
    EXPECT_EQ(ParseReal(text), std::nullopt) << text;
  }
}

TEST(ParseScaled, KeepsDigitsThatADoubleWouldLose) {
  EXPECT_EQ(ParseScaled("1700000000000000.001", 3), 1'700'000'000'000'000'001);
  EXPECT_EQ(ParseScaled("1.700000000000000001e15", 3), 1'700'000'000'000'000'001);
  EXPECT_EQ(ParseScaled("1234E-2", 3), 12'340);
}

TEST(ParseScaled, RoundsHalfAwayFromZero) {
  EXPECT_EQ(ParseScaled("0.0005", 3), 1);
  EXPECT_EQ(ParseScaled("-0.0005", 3), -1);
  EXPECT_EQ(ParseScaled("0.00049999", 3), 0);
  EXPECT_EQ(ParseScaled("15", -1), 2);
  EXPECT_EQ(ParseScaled("9", -2), 0);
}

TEST(ParseScaled, RefusesOverflowAndJunk) {
  for (const char* text : {"", ".", "e3", "1e", "1x", "1e16", "9223372036854775.8075", "1e99999"}) {
    EXPECT_EQ(ParseScaled(text, 3), std::nullopt) << text;
  }
}

TEST(RealToText, IsShortAndReadsBack) {
  EXPECT_EQ(RealToText(0.1), "0.1");
  EXPECT_EQ(RealToText(0.1 + 0.2), "0.30000000000000004");
  std::mt19937_64 random(1);
  for (int i = 0; i < 2000; ++i) {
    const auto value = std::bit_cast<double>(random());
    if (std::isfinite(value)) ASSERT_EQ(ParseReal(RealToText(value)), value);
  }
}

TEST(RealToFixed, RoundsAndHoldsTheLargestValue) {
  EXPECT_EQ(RealToFixed(2.678, 2), "2.68");
  EXPECT_EQ(RealToFixed(-1.7e308, 30).size(), 341U);
}

}  // namespace
}  // namespace tracepivot
