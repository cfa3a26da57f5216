#include "core/table/projections.h"

#include <gtest/gtest.h>

#include <array>

#include "core/table/path_projections.h"
#include "core/table/table_builder.h"
#include "tests/table/read_texts.h"

namespace tracepivot::test {
namespace {

ProjectionPtr RowIds() {
  return FromRow([](RowId row) { return row; });
}

ProjectionPtr Texts(std::vector<std::string> texts) {
  return Lookup(RowIds(), [texts = std::move(texts)](int64_t row) { return texts[row]; });
}

TEST(Projections, ALambdasTypeIsTheColumnsType) {
  const ProjectionPtr rate = FromRow([](RowId row) { return Bytes{6} / Duration{int64_t{row}}; });
  EXPECT_EQ(TypeName(rate->type()), "rate");
  EXPECT_EQ(ReadTexts(rate, 5), "null 6 3 2 1.5");
  EXPECT_EQ(FromRow([](RowId) { return Duration{1} / Duration{2}; })->type(), kPercentType);
  EXPECT_EQ(FromRow([](RowId) { return Timestamp{3} - Timestamp{2}; })->type(), kDurationType);
  EXPECT_EQ(ReadTexts(FromRow([](RowId row) { return row == 1; }), 2), "false true");
}

TEST(Projections, LookupRunsOncePerKeyAndMergesEqualTexts) {
  CellColumn keys;
  for (const int key : {7, 9, 7}) keys.Append(key);
  keys.Resize(4);
  int calls = 0;
  const ProjectionPtr names = Lookup(keys, [&calls](int64_t) {
    ++calls;
    return "same";
  });
  EXPECT_EQ(ReadTexts(names, 4), "same same same null");
  EXPECT_EQ(calls, 2);
  EXPECT_EQ(names->dictionary()->size(), 1U);
}

TEST(Projections, InStreaksFindsEachChangeAndReadsEachRowOnce) {
  size_t reads = 0;
  const ProjectionPtr files = InStreaks(FromRow([&reads](RowId row) {
    ++reads;
    return row < 5000 || row > 5000 + kBatchSize ? 0 : 1 + (row / 7000);
  }));
  EXPECT_EQ(files->StreakLength(10, 100), 100U);
  EXPECT_EQ(files->StreakLength(6000, 9000), 1000U);
  EXPECT_EQ(files->StreakLength(0, 9000), 5000U);
  EXPECT_EQ(files->StreakLength(4999, 9000), 1U);
  EXPECT_EQ(files->StreakLength(7000, 9000), kBatchSize - 1999);
  EXPECT_EQ(files->StreakLength(8000, 9000), 9000U);
  EXPECT_EQ(reads, 17'000U);
  EXPECT_EQ(files->StreakLength(90'000'000, 9000), 1U);  // Too far to search for at once.
  EXPECT_LT(reads, 2'000'000U);
}

TEST(Projections, InStreaksAgreesWithAStoredColumn) {
  constexpr std::array kLengths = {10'000U, 1U, 30U, 9000U};
  CellColumn cells;
  for (const RowId length : kLengths) cells.AppendAll(std::vector(length, Cell::Integer(length)));
  const ProjectionPtr files = InStreaks(Stored(cells, kIdType));
  for (RowId first = 0; const RowId length : kLengths) {
    EXPECT_EQ(files->StreakLength(first, cells.size() - first), length);
    first += length;
  }
}

TEST(Projections, ClippedKeepsWhatLiesInTheRange) {
  const ProjectionPtr clipped =
      Clipped(FromRow([](RowId row) { return Timestamp{int64_t{row} * 10}; }),
              FromRow([](RowId) { return Duration{10}; }));
  EXPECT_TRUE(clipped->UsesRange());
  EXPECT_EQ(ReadTexts(clipped, 4), "10 10 10 10");
  EXPECT_EQ(ReadTexts(clipped, 4, {TimeRange{7, 22}}), "3 10 2 0");
}

TEST(Projections, ClippedCountsANegativeDurationAsNoneWithOrWithoutARange) {
  const ProjectionPtr clipped = Clipped(FromRow([](RowId) { return Timestamp{50}; }),
                                        FromRow([](RowId) { return Duration{-10}; }));
  EXPECT_EQ(ReadTexts(clipped, 1), "0");
  EXPECT_EQ(ReadTexts(clipped, 1, {TimeRange{0, 100}}), "0");
}

TEST(Projections, DecimalsReadAsTheNearestReal) {
  CellColumn digits;
  for (const int64_t value : {int64_t{0}, int64_t{-1100}, (int64_t{1} << 51) - 1, Cell::kNullBits,
                              1 - (int64_t{1} << 51), int64_t{300}, int64_t{7}}) {
    digits.Append(value);
  }
  EXPECT_EQ(ReadTexts(StoredDecimals(digits, 1000), 7),
            "0 -1.1 2251799813685.247 null -2251799813685.247 0.3 0.007");
}

TEST(PathProjections, SplitFoldRelabelAndInvert) {
  const auto paths = SplitIntoPaths(Texts({"/a//a\\b/a", "/", "b/b"}), "/\\");
  EXPECT_EQ(ReadTexts(paths, 3), "a;a;b;a null b;b");
  EXPECT_EQ(ReadTexts(Folded(paths), 3), "a;b;a null b");
  EXPECT_EQ(ReadTexts(InOrder(paths, PathOrder::kInverted), 1), "a;b;a;a");
  EXPECT_EQ(ReadTexts(Relabelled(paths, [](Code label) { return label == 0 ? "x" : "y"; }), 3),
            "x;x;y;x null y;y");
}

TEST(Composition, GivesNullForANullInputOrAZeroDivisor) {
  const Composition rate =
      Composed(DependsOn("moved", "took"), [](Bytes moved, Duration took) { return moved / took; });
  std::vector<Vector> inputs = {Vector(3, false, Cell::Integer(6)), Vector(3, false)};
  inputs[1].Set(0, 4);
  inputs[1].Set(1, 0);
  Vector out(3, true);
  rate.function(inputs, out);
  EXPECT_EQ(TypeName(rate.type), "rate");
  EXPECT_EQ(out[0], Cell::Real(1.5));
  EXPECT_TRUE(out[1].is_null());
  EXPECT_TRUE(out[2].is_null());
}

TEST(TableBuilder, OrdersPresetsByPriorityAndReplacesByName) {
  TableBuilder builder({"test"}, 0);
  builder.AddPreset({.name = "a", .priority = 90});
  builder.AddPreset({.name = "b", .priority = 50});
  builder.AddPreset({.name = "c", .priority = 50});
  builder.AddPreset({.name = "a"});
  std::string order;
  for (const Preset& preset : builder.table().presets()) order += preset.name + preset.view.table;
  EXPECT_EQ(order, "btestctestatest");
}

}  // namespace
}  // namespace tracepivot::test
