// Searches in a string_view a block at a time, which in Wasm is far faster than its own find().

#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

#include "core/scan/byte_block.h"

namespace tracepivot {

inline constexpr size_t kNotFound = std::string_view::npos;

// The first byte at or after `from` that passes `test`, which is called with signed bytes and with
// vectors of them: [](auto c) { return c == ',' || c < 0; }
template <typename Test>
size_t FindFirst(std::string_view text, Test test, size_t from = 0) {
  for (; from + kBlockSize <= text.size(); from += kBlockSize) {
    const uint16_t found = MatchBits(test(LoadBlock(text.data() + from)));
    if (found != 0) return from + std::countr_zero(found);
  }
  for (; from < text.size(); ++from) {
    if (test(static_cast<signed char>(text[from]))) return from;
  }
  return kNotFound;
}

template <typename Test>
size_t FindLast(std::string_view text, Test test) {
  size_t end = text.size();
  for (; end >= kBlockSize; end -= kBlockSize) {
    const uint16_t found = MatchBits(test(LoadBlock(text.data() + end - kBlockSize)));
    if (found != 0) return end - 1 - std::countl_zero(found);
  }
  while (end-- > 0) {
    if (test(static_cast<signed char>(text[end]))) return end;
  }
  return kNotFound;
}

inline size_t FindByte(std::string_view text, signed char wanted, size_t from = 0) {
  return FindFirst(text, [wanted](auto c) { return c == wanted; }, from);
}

inline size_t FindLastByte(std::string_view text, signed char wanted) {
  return FindLast(text, [wanted](auto c) { return c == wanted; });
}

}  // namespace tracepivot
