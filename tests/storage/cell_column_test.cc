#include "core/storage/cell_column.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <random>

namespace tracepivot {
namespace {

constexpr RowId kChunk = CellColumn::kChunkRows;

// Makes every change to a column and to a plain vector.
class CellColumnTest : public testing::TestWithParam<int> {
 protected:
  RowId Below(size_t limit) { return static_cast<RowId>(random_() % limit); }

  // Values that fill a width exactly, or pass it by one, at the ends of the range and around zero.
  void ChooseValues() {
    static constexpr auto kSpreads = std::to_array<uint64_t>(
        {0, 1, 254, 255, 256, 65'534, 65'535, 0xFFFFFE, 0xFF'FFFF, 0x7FFFFFFF, 0x80000000,
         0xFFFFFFFE, 0xFFFFFFFF, 0xFF'FFFFFFFF, 0xFFFFFF'FFFFFFFE, INT64_MAX, UINT64_MAX - 1});
    spread_ = kSpreads[Below(kSpreads.size())];
    const std::array<uint64_t, 4> bases = {uint64_t{INT64_MAX} + 2, INT64_MAX - spread_,
                                           0 - (spread_ / 2), random_()};
    base_ = bases[Below(bases.size())];
    null_percent_ = std::array{0U, 0U, 5U, 99U, 100U}[Below(5)];
  }

  Cell NextCell() {
    if (Below(100) < null_percent_) return Cell::Null();
    const std::array<uint64_t, 3> distances = {0, spread_, random_() % (spread_ + 1)};
    return Cell::Integer(static_cast<int64_t>(base_ + distances[Below(3)]));
  }

  void Append(RowId count) {
    for (RowId i = 0; i < count; ++i) column_.Append(plain_.emplace_back(NextCell()));
  }

  void SetSome() {
    for (int i = 0; i < 6 && !plain_.empty(); ++i) {
      const RowId row = Below(plain_.size());
      column_.Set(row, plain_[row] = NextCell());
    }
  }

  void Resize() {
    const RowId rows = Below(2) == 0 ? Below(5) * kChunk : Below(size_t{5} * kChunk);
    column_.Resize(rows);
    plain_.resize(rows);
  }

  // As a rare key of JSON Lines grows.
  void AppendWithGaps() {
    const RowId longest_gap = std::array{3U, 100U, 3000U}[Below(3)];
    for (RowId count = Below(30'000 / longest_gap) % 150; count > 0; --count) {
      plain_.resize(plain_.size() + Below(longest_gap));
      column_.Resize(static_cast<RowId>(plain_.size()));
      Append(1);
    }
  }

  void AppendAtOnce(RowId count) {
    std::vector<Cell> cells(count);
    for (Cell& cell : cells) cell = plain_.emplace_back(NextCell());
    column_.AppendAll(cells);
  }

  void ExpectSameCells() {
    ASSERT_EQ(column_.size(), plain_.size());
    std::vector<Cell> all(plain_.size());
    column_.Read({0, all.size()}, all.data());
    ASSERT_TRUE(all == plain_);
    if (plain_.empty()) return;
    const Cell any = plain_[Below(plain_.size())];
    ASSERT_GE(column_.MagnitudeBound() * (1 + 1e-9),
              any.is_null() ? 0 : std::abs(static_cast<double>(any.integer())));

    const RowId first = Below(plain_.size());
    std::vector<Cell> part(Below(plain_.size() - first));
    column_.Read({first, part.size()}, part.data());
    ASSERT_TRUE(std::equal(part.begin(), part.end(), plain_.begin() + first));
    const auto value = std::find_if_not(plain_.begin() + first, plain_.end(),
                                        [](Cell cell) { return cell.is_null(); });
    ASSERT_EQ(column_.SkipNulls(first), value - plain_.begin());
    const auto rest = std::span(plain_).subspan(first, std::max<size_t>(part.size(), 1));
    const auto other = std::ranges::find_if(rest, [&](Cell cell) { return cell != rest[0]; });
    ASSERT_EQ(column_.StreakLength(first, rest.size()), other - rest.begin());

    std::array<RowId, 50> rows{};
    std::array<Cell, 50> picked;
    for (RowId& row : rows) row = Below(plain_.size());
    column_.Read(RowBatch(rows), picked.data());
    for (size_t i = 0; i < rows.size(); ++i) ASSERT_EQ(picked[i], plain_[rows[i]]);
  }

  std::mt19937_64 random_{static_cast<uint64_t>(GetParam())};
  CellColumn column_;
  std::vector<Cell> plain_;
  uint64_t base_ = 0;
  uint64_t spread_ = 0;
  uint32_t null_percent_ = 0;
};

TEST_P(CellColumnTest, BehavesLikeAVector) {
  for (int step = 0; step < 50; ++step) {
    ChooseValues();
    const RowId choice = Below(11);
    if (choice == 0) {
      Resize();
    } else if (choice <= 2) {
      Append(choice == 1 ? Below(kChunk) : (2 * kChunk) - (column_.size() % kChunk));
    } else if (choice == 3) {
      AppendAtOnce(Below(size_t{2} * kChunk));
    } else if (choice <= 6) {
      AppendWithGaps();
    } else {
      SetSome();
    }
    ASSERT_NO_FATAL_FAILURE(ExpectSameCells()) << "step " << step;
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, CellColumnTest, testing::Range(1, 13));

TEST(CellColumn, ReadsLongRunsWithHolesAcrossChunks) {
  CellColumn column;
  for (int row = 0; row < 13'000; ++row) column.Append(row * 3);
  for (const RowId hole_every : {31U, 32U, 33U, 100U, 4096U, 5000U}) {
    std::vector<RowId> rows;
    for (RowId row = 7; row < column.size(); ++row) {
      if (row % hole_every != 0) rows.push_back(row);
    }
    std::swap(rows[200], rows[201]);  // A block whose ends alone look like a run's.
    std::vector<Cell> cells(rows.size());
    column.Read(RowBatch(rows), cells.data());
    for (size_t i = 0; i < rows.size(); ++i) ASSERT_EQ(cells[i].integer(), rows[i] * 3) << i;
  }
}

TEST(Cell, NoValueLooksLikeNull) {
  EXPECT_EQ(Cell::Real(-0.0), Cell::Real(0.0));
  EXPECT_FALSE(Cell::Real(-0.0).is_null());
  EXPECT_TRUE(Cell::Real(__builtin_inf()).is_null());
  EXPECT_TRUE(Cell::Real(__builtin_nan("")).is_null());
}

}  // namespace
}  // namespace tracepivot
