#include "core/base/guid.h"

#include "core/base/strings.h"

namespace tracepivot {
namespace {

constexpr std::string_view kLayout = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
constexpr std::string_view kHexDigits = "0123456789abcdef";

uint64_t HashName(std::string_view name, uint64_t state) {
  for (const char c : name) {
    state = (state ^ static_cast<uint8_t>(c)) * 0x9E3779B97F4A7C15;
    state ^= state >> 29;
  }
  return state;
}

}  // namespace

Guid Guid::FromName(std::string_view name) {
  // The version and variant bits mark it as a custom (version 8) UUID.
  return {(HashName(name, 1) & ~uint64_t{0xF000}) | 0x8000,
          (HashName(name, 0x100) >> 2) | (uint64_t{1} << 63)};
}

std::optional<Guid> Guid::Parse(std::string_view text) {
  const std::string lowered = Lower(text);
  if (lowered.size() != kLayout.size()) return std::nullopt;
  Guid guid;
  for (size_t i = 0; i < kLayout.size(); ++i) {
    if (kLayout[i] == '-' && lowered[i] == '-') continue;
    const size_t digit = kHexDigits.find(lowered[i]);
    if (kLayout[i] == '-' || digit == std::string_view::npos) return std::nullopt;
    guid = {(guid.high << 4) | (guid.low >> 60), (guid.low << 4) | digit};
  }
  return guid;
}

std::string Guid::ToString() const {
  std::string text(kLayout);
  Guid rest = *this;
  for (char& c : text) {
    if (c == '-') continue;
    c = kHexDigits[rest.high >> 60];
    rest = {(rest.high << 4) | (rest.low >> 60), rest.low << 4};
  }
  return text;
}

}  // namespace tracepivot
