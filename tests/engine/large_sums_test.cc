// Sums over several full chunks of storage, which are read in other ways than a few rows are.

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <functional>
#include <optional>
#include <ranges>

#include "tests/engine/opened.h"
#include "tests/engine/shell.h"

namespace tracepivot::test {
namespace {

constexpr int64_t kRows = (5 * 4096) + 77;
constexpr int64_t kGroups = 3;

void ExpectExactSums(const std::function<std::optional<int64_t>(int64_t row)>& value_of) {
  std::string csv = "key,value\n";
  std::array<int64_t, kGroups> sums{};
  for (int64_t row = 0; row < kRows; ++row) {
    const std::optional<int64_t> value = value_of(row);
    csv += Concat(row % kGroups, ",", value ? Concat(*value) : "", "\n");
    sums[row % kGroups] += value.value_or(0);
  }
  Shell shell(NativeSettings());
  shell.Run({"cat", "values.csv"}, csv);
  EXPECT_EQ(shell.Run({"query", "values.csv", "--group", "key", "--select", "value"}, ""),
            Concat("key,value\n0,", sums[0], "\n1,", sums[1], "\n2,", sums[2], "\n"));
}

TEST(LargeSums, AreExactAtEveryWidth) {
  for (const int bits : {0, 7, 15, 20, 31, 40}) {
    SCOPED_TRACE(bits);
    ExpectExactSums([bits](int64_t row) { return 5 + ((row * 2'654'435'761) % (1LL << bits)); });
  }
}

TEST(LargeSums, AreExactWhenOnlySomeChunksHaveNullsOrNegatives) {
  ExpectExactSums([](int64_t row) { return row == 9000 ? std::nullopt : std::optional(row % 9); });
  ExpectExactSums([](int64_t row) { return row / 4096 == 1 ? -(row % 9) : row % 9; });
}

// Short and long rows, in order of their ends, among regions that cover little, half or nearly all.
TEST(LargeSums, AreExactDuringManyRegions) {
  constexpr int kEnd = 3000;
  const auto length_of = [](int end) { return std::min(end, end % 13 == 0 ? end % 400 : end % 4); };
  for (const int covered : {10, 150, 295}) {
    SCOPED_TRACE(covered);
    std::string trace = "[";
    const auto add = [&trace](std::string_view name, int start, int length) {
      trace += Concat(R"({"ph":"X","name":")", name, R"(","tid":)", trace.size(), R"(,"ts":)",
                      start, R"(,"dur":)", length, "},");
    };
    for (int start = 0; start < kEnd; start += 300) add("region", start, covered);
    const auto is_covered = [covered](int time) { return time < kEnd && time % 300 < covered; };
    int count = 0;
    int64_t nanos = 0;
    for (int end = 1; end <= kEnd; ++end) {
      const int start = end - length_of(end);
      add("work", start, end - start);
      const auto inside = std::ranges::count_if(std::views::iota(start, end), is_covered);
      count += inside > 0 || is_covered(start) ? 1 : 0;
      nanos += inside * 1000;
    }
    Shell shell(NativeSettings());
    shell.Run({"cat", "trace.json"}, trace + "{}]");
    const std::string table =
        shell.Run({"query", "trace.json", "--during", "name = 'region'", "--group", "name",
                   "--select", "count()", "--select", "duration@clipped", "--select", "self_time"},
                  "");
    EXPECT_TRUE(table.contains(Concat("\nwork,", count, ",", nanos, ",", nanos, "\n"))) << table;
  }
}

// Row i lasts from i to i + 2 microseconds, so it meets the regions of rows i - 1, i and i + 1.
TEST(LargeSums, AreExactInTheOtherColumnOfASpread) {
  std::string trace = "[";
  for (int i = 0; i < 210; ++i) {
    trace += Concat(R"({"ph":"X","name":"f","tid":)", i, R"(,"ts":)", i, R"(,"dur":2},)");
  }
  Shell shell(NativeSettings());
  shell.Run({"cat", "trace.json"}, trace + "{}]");
  const auto last_cells = [&shell](const std::string& key, const std::string& column) {
    const std::vector<std::string> lines = LinesOf(shell.Run(
        {"query", "trace.json", "--during", "true", "--spread", key, "--select", column}, ""));
    EXPECT_TRUE(lines[0].contains("the 10 with the fewest rows are in `Other`")) << lines[0];
    EXPECT_TRUE(lines[1].ends_with(Concat("Other: ", column, ",", column))) << lines[1];
    return lines[2].substr(lines[2].rfind(',', lines[2].rfind(',') - 1) + 1);
  };
  EXPECT_EQ(last_cells("thread@tid", "count()"), "10,210");
  // The first region and the last nine, which two rows and ten rows meet. Each row counts once.
  EXPECT_EQ(last_cells("region.index", "count()"), "12,210");
  EXPECT_EQ(last_cells("region.index", "wall()"), "12000,211000");
}

}  // namespace
}  // namespace tracepivot::test
