#include "core/query/pivot/key_coders.h"

#include <gtest/gtest.h>

#include <map>
#include <random>
#include <utility>
#include <vector>

namespace tracepivot::test {
namespace {

// The counts make its array longer, turn it over, and at last give it up for the hash table.
TEST(PairCoder, KeepsItsIdsAsTheKeysGrow) {
  const std::vector<std::pair<uint32_t, uint32_t>> counts = {{3, 2},    {3, 40},      {9, 40},
                                                             {500, 70}, {5000, 4000}, {5000, 4001}};
  std::mt19937 random(1);  // NOLINT(cert-*, *-random-generator-seed)
  PairCoder coder(true);
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> ids;
  for (const auto [outer_count, inner_count] : counts) {
    std::vector<uint32_t> outer;
    std::vector<uint32_t> inner;
    std::vector<uint32_t> expected;
    for (int row = 0; row < 2500; ++row) {
      const bool is_early = row % 3 == 0;
      outer.push_back(static_cast<uint32_t>(random() % (is_early ? 3 : outer_count)));
      inner.push_back(static_cast<uint32_t>(random() % (is_early ? 2 : inner_count)));
      expected.push_back(ids.try_emplace({outer.back(), inner.back()}, ids.size()).first->second);
    }
    coder.Code(outer, outer_count, inner.data(), inner_count);
    ASSERT_EQ(outer, expected);

    for (size_t row = 0; row < outer.size(); ++row) {
      outer[row] = static_cast<uint32_t>(random() % outer_count);
      expected[row] = ids.try_emplace({outer[row], inner_count - 1}, ids.size()).first->second;
    }
    coder.CodeWith(outer, outer_count, inner_count - 1, inner_count);
    ASSERT_EQ(outer, expected);

    const PairCoder::Pairs all = coder.List();
    ASSERT_EQ(all.outer.size(), ids.size());
    for (const auto& [pair, id] : ids) ASSERT_EQ(std::pair(all.outer[id], all.inner[id]), pair);
  }
}

}  // namespace
}  // namespace tracepivot::test
