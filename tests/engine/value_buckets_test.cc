#include "core/query/charts/value_buckets.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

namespace tracepivot::test {
namespace {

// A guess is corrected only once, so the values beside each edge are those that could go wrong.
void ExpectRightBesideEdges(Number least, Number most, uint32_t wanted, bool is_logarithmic) {
  SCOPED_TRACE(testing::Message() << least.ToDouble() << " to " << most.ToDouble() << " in "
                                  << wanted << (is_logarithmic ? " logarithmic" : " linear"));
  const bool is_real = least.is_real();
  ValueExtent extent{.is_real = is_real};
  std::vector<Cell> cells = {least.cell(), most.cell(), Cell::Null()};
  extent.Add(cells);
  const ValueBuckets buckets(extent, wanted, is_logarithmic);
  for (const int64_t edge : buckets.edges()) {
    for (const int64_t ordinal : {edge - 1, edge, edge + 1}) {
      const bool is_inside = ordinal >= extent.least && ordinal <= extent.most;
      if (is_inside) cells.push_back(ValueOf(ordinal, is_real).cell());
    }
  }
  std::vector<uint32_t> placed(cells.size());
  buckets.Place(cells, placed.data());
  for (size_t i = 0; i < cells.size(); ++i) {
    const auto after = std::ranges::upper_bound(buckets.edges(), OrdinalOf(cells[i], is_real));
    ASSERT_EQ(placed[i], cells[i].is_null() ? buckets.size() : after - buckets.edges().begin() - 1);
  }
}

TEST(ValueBuckets, PlaceValuesBesideTheirEdges) {
  constexpr int64_t kLarge = int64_t{1} << 61;
  const std::vector<std::pair<Number, Number>> extents = {{1, 1},
                                                          {1, 200},
                                                          {20, 5000},
                                                          {-70, 900},
                                                          {1, kLarge},
                                                          {-kLarge, kLarge},
                                                          {kLarge - 300, kLarge},
                                                          {0.001, 90.0},
                                                          {-3.5, 7.25},
                                                          {-9.0, -0.5},
                                                          {1e9, 1e9 + 0.01},
                                                          {1e-310, 1e-290},
                                                          {1e-300, 1e300},
                                                          {-1e300, 1e300}};
  for (const auto& [least, most] : extents) {
    for (const uint32_t wanted : {4U, 50U, 200U}) {
      ExpectRightBesideEdges(least, most, wanted, false);
      ExpectRightBesideEdges(least, most, wanted, true);
    }
  }
}

TEST(ValueExtent, SeesEachKindOfNewExtremeInALaterBatch) {
  const auto after = [](double first, double second, double later) {
    ValueExtent extent{.is_real = true};
    extent.Add(std::vector{Cell::Real(first), Cell::Real(second)});
    extent.Add(std::vector{Cell::Real(second), Cell::Real(later)});
    const auto real = [](int64_t ordinal) { return ValueOf(ordinal, true).ToDouble(); };
    return std::vector{real(extent.least), real(extent.least_positive), real(extent.most)};
  };
  EXPECT_EQ(after(2, 5, 6), (std::vector<double>{2, 2, 6}));
  EXPECT_EQ(after(2, 5, 0), (std::vector<double>{0, 2, 5}));
  EXPECT_EQ(after(-2, 5, 1), (std::vector<double>{-2, 1, 5}));
  EXPECT_EQ(after(-2, 5, -3), (std::vector<double>{-3, 5, 5}));
}

}  // namespace
}  // namespace tracepivot::test
