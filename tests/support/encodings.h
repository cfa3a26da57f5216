// Text as Windows saves it.

#pragma once

#include <bit>
#include <string>
#include <string_view>

#include "core/base/utf8.h"

namespace tracepivot::test {

inline constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";

// With a byte-order mark.
inline std::string ToUtf16(std::string_view text, std::endian order) {
  std::string bytes;
  const auto add = [&](char32_t unit) {
    bytes += static_cast<char>(order == std::endian::big ? unit >> 8 : unit);
    bytes += static_cast<char>(order == std::endian::big ? unit : unit >> 8);
  };
  add(0xFEFF);
  while (!text.empty()) {
    const char32_t code_point = TakeCodePoint(text);
    if (code_point > 0xFFFF) add(0xD800 + ((code_point - 0x10000) >> 10));
    add(code_point > 0xFFFF ? 0xDC00 + (code_point & 0x3FF) : code_point);
  }
  return bytes;
}

}  // namespace tracepivot::test
