// Copies of texts that wait to be interned together. In a large pool that is far faster than one at
// a time, since their cache misses overlap.

#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "core/storage/string_pool.h"

namespace tracepivot {

class TextBatch {
 public:
  void Add(const std::string_view& text);
  [[nodiscard]] size_t size() const { return ends_.size(); }
  [[nodiscard]] bool is_full() const { return size() >= kMaxTexts || used_ >= kMaxBytes; }

  // Empties the batch, unless memory runs out. The codes last until the next call.
  std::span<const Code> InternIn(StringPool& pool);

 private:
  static constexpr size_t kMaxTexts = 256;
  static constexpr size_t kMaxBytes = size_t{64} * 1024;

  std::vector<char> bytes_;
  size_t used_ = 0;
  std::vector<size_t> ends_;
  std::vector<std::string_view> texts_;
  std::vector<Code> codes_;
};

}  // namespace tracepivot
