// Sums over several full chunks of storage, which are read in other ways than a few rows are.

#include <gtest/gtest.h>

#include <array>
#include <functional>
#include <optional>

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
  Shell shell;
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

}  // namespace
}  // namespace tracepivot::test
