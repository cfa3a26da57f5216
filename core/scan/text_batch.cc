#include "core/scan/text_batch.h"

#include <cstring>

namespace tracepivot {
namespace {

// In Wasm, a copy of a size that is not constant is a call out of the module.
void CopyShort(const char* from, size_t size, char* to) {
  constexpr size_t kStep = 8;
  if (size < kStep) {
#pragma clang loop vectorize(disable) unroll(disable)
    for (size_t at = 0; at < size; ++at) to[at] = from[at];
    return;
  }
#pragma clang loop vectorize(disable) unroll(disable)
  for (size_t at = 0; at + kStep < size; at += kStep) std::memcpy(to + at, from + at, kStep);
  std::memcpy(to + size - kStep, from + size - kStep, kStep);
}

}  // namespace

void TextBatch::Add(const std::string_view& text) {
  if (bytes_.size() - used_ < text.size()) bytes_.resize((2 * used_) + text.size());
  CopyShort(text.data(), text.size(), bytes_.data() + used_);
  ends_.push_back(used_ + text.size());
  used_ += text.size();
}

std::span<const Code> TextBatch::InternIn(StringPool& pool) {
  texts_.resize(size());
  codes_.resize(size());
  for (size_t i = 0, start = 0; i < size(); start = ends_[i++]) {
    texts_[i] = {bytes_.data() + start, ends_[i] - start};
  }
  pool.InternAll(texts_, codes_.data());
  ends_.clear();
  used_ = 0;
  return codes_;
}

}  // namespace tracepivot
