#include "core/base/utf8.h"

#include <array>
#include <bit>

namespace tracepivot {
namespace {

bool IsScalar(char32_t c) { return c < 0xD800 || (c > 0xDFFF && c <= 0x10FFFF); }

}  // namespace

char32_t TakeCodePoint(std::string_view& text) {
  static constexpr std::array<char32_t, 5> kSmallest = {0, 0, 0x80, 0x800, 0x10000};
  const auto lead = static_cast<uint8_t>(text.front());
  const auto length = static_cast<size_t>(std::countl_one(lead));
  bool valid = length >= 2 && length <= 4 && length <= text.size();
  char32_t value = lead & (0x7FU >> length);
  for (size_t i = 1; valid && i < length; ++i) {
    valid = IsContinuationByte(text[i]);
    value = (value << 6) | (static_cast<uint8_t>(text[i]) & 0x3FU);
  }
  valid = valid && value >= kSmallest[length] && IsScalar(value);
  text.remove_prefix(valid ? length : 1);
  return valid || length == 0 ? value : kReplacementCharacter;
}

void AppendUtf8(char32_t code_point, std::string& out) {
  if (code_point < 0x80) {
    out += static_cast<char>(code_point);
    return;
  }
  if (!IsScalar(code_point)) code_point = kReplacementCharacter;
  const int following = 1 + (code_point >= 0x800 ? 1 : 0) + (code_point >= 0x10000 ? 1 : 0);
  out += static_cast<char>((0xFF80U >> following) | (code_point >> (6 * following)));
  for (int i = following - 1; i >= 0; --i) {
    out += static_cast<char>(0x80 | ((code_point >> (6 * i)) & 0x3F));
  }
}

bool IsValidUtf8(std::string_view text) {
  uint8_t any_bits = 0;
  for (const char c : text) any_bits |= static_cast<uint8_t>(c);
  if (any_bits < 0x80) return true;
  while (!text.empty()) {
    const size_t before = text.size();
    if (TakeCodePoint(text) == kReplacementCharacter && before - text.size() == 1) return false;
  }
  return true;
}

size_t CountCodePoints(std::string_view text) {
  size_t count = 0;
  for (const char c : text) count += IsContinuationByte(c) ? 0 : 1;
  return count;
}

std::string SanitizeUtf8(std::string_view text) {
  std::string out;
  out.reserve(text.size());
  while (!text.empty()) AppendUtf8(TakeCodePoint(text), out);
  return out;
}

}  // namespace tracepivot
