#include "core/scan/windows_1252.h"

#include <cstdint>

#include "core/base/utf8.h"

namespace tracepivot {
namespace {

char32_t FromWindows1252(uint8_t byte) {
  // The other bytes are their own code points.
  constexpr std::u16string_view kFrom0x80 = u"€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8DŽ\x8F\x90‘’“”•–—˜™š›œ\x9DžŸ";
  static_assert(kFrom0x80.size() == 32);
  return byte >= 0x80 && byte < 0xA0 ? kFrom0x80[byte - 0x80] : byte;
}

}  // namespace

void AppendRepairedUtf8(std::string_view text, std::string& out) {
  while (!text.empty()) {
    const auto lead = static_cast<uint8_t>(text.front());
    const size_t before = text.size();
    const char32_t code_point = TakeCodePoint(text);
    AppendUtf8(before - text.size() == 1 ? FromWindows1252(lead) : code_point, out);
  }
}

}  // namespace tracepivot
