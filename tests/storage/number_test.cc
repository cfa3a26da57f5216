#include "core/storage/number.h"

#include <gtest/gtest.h>

#include "core/storage/vector.h"

namespace tracepivot {
namespace {

constexpr int64_t kPastDoubles = (int64_t{1} << 53) + 1;
constexpr Number kLargest = int64_t{INT64_MAX};

TEST(Number, IntegersStayExactWhileTheyFit) {
  EXPECT_EQ((Number(kPastDoubles) + 2).cell(), Cell::Integer(kPastDoubles + 2));
  EXPECT_EQ((Number(kPastDoubles) * -1023).cell(), Cell::Integer(kPastDoubles * -1023));
  EXPECT_EQ((kLargest - kLargest).cell(), Cell::Integer(0));
}

TEST(Number, OverflowGivesARealAndNeverNull) {
  EXPECT_EQ((kLargest + 1).cell(), Cell::Real(0x1p63));
  EXPECT_EQ((-kLargest - 1).cell(), Cell::Real(-0x1p63));
  EXPECT_EQ((Number(int64_t{1} << 62) * -2).cell(), Cell::Real(-0x1p63));
  EXPECT_TRUE((kLargest * kLargest).is_real());
}

TEST(Number, NullSpreadsAndZeroDivisorsGiveIt) {
  for (const Number result : {Number() + 1, 1 - Number(), Number() * 0, -Number(), Number(1) / 0,
                              Number(0) / 0, Number(1e308) * 10}) {
    EXPECT_TRUE(result.is_null());
  }
  EXPECT_EQ((Number(1) / 2).cell(), Cell::Real(0.5));
}

TEST(Number, ComparesIntegersWithRealsExactly) {
  EXPECT_TRUE(Number(kPastDoubles) > Number(0x1p53));
  EXPECT_TRUE(Number(0x1p53) < Number(kPastDoubles));
  EXPECT_TRUE(kLargest < Number(0x1p63));
  EXPECT_TRUE(-kLargest > Number(-0x1p63));
  EXPECT_TRUE(Number(2) == Number(2.0));
  EXPECT_EQ(Number() <=> Number(), std::partial_ordering::unordered);
}

TEST(Number, RoundsToAnIntegerIfThatFits) {
  EXPECT_EQ(Number(-2.5).ToIntegerCell(), Cell::Integer(-3));
  EXPECT_TRUE(Number(0x1p63).ToIntegerCell().is_null());
}

TEST(Vector, AWideValueLeavesItsNeighboursExact) {
  Vector wide(2, false);
  wide.Set(0, kPastDoubles);
  wide.Set(1, kLargest + kLargest);
  Vector joined(1, false);
  joined.Append(wide);
  EXPECT_TRUE(joined.Get(0).is_null());
  EXPECT_EQ(joined.Get(1).cell(), Cell::Integer(kPastDoubles));
  EXPECT_EQ(joined.Get(2).ToDouble(), 0x1p64);

  joined.Set(2, 7);
  EXPECT_FALSE(joined.Get(2).is_real());
  joined.ConvertToReal();
  EXPECT_TRUE(joined[0].is_null());
  EXPECT_EQ(joined[2], Cell::Real(7));
}

}  // namespace
}  // namespace tracepivot
