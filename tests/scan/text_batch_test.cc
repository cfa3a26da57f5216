#include "core/scan/text_batch.h"

#include <gtest/gtest.h>

#include <string>

namespace tracepivot {
namespace {

TEST(TextBatch, KeepsCopiesOfTextsOfEveryLength) {
  const std::string letters = "The quick brown fox jumps over a lazy dog";
  StringPool pool;
  TextBatch batch;
  for (int round = 0; round < 2; ++round) {
    for (size_t size = 0; size <= letters.size(); ++size) batch.Add(letters.substr(0, size));
    const std::span<const Code> codes = batch.InternIn(pool);
    ASSERT_EQ(codes.size(), letters.size() + 1);
    for (size_t size = 0; size < codes.size(); ++size) {
      EXPECT_EQ(pool[codes[size]], letters.substr(0, size));
    }
  }
  EXPECT_EQ(pool.size(), letters.size() + 1);
}

TEST(TextBatch, IsFullAfterOneLongText) {
  TextBatch batch;
  EXPECT_FALSE(batch.is_full());
  batch.Add(std::string(100'000, 'x'));
  EXPECT_TRUE(batch.is_full());
}

}  // namespace
}  // namespace tracepivot
