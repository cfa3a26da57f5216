// Writes protobuf messages for tests. A message is its fields, added together.

#pragma once

#include <bit>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

namespace tracepivot::test {

inline std::string Varint(uint64_t value) {
  std::string bytes;
  for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80);
  return bytes + static_cast<char>(value);
}

inline std::string Int(uint64_t number, int64_t value) {
  return Varint(number << 3) + Varint(static_cast<uint64_t>(value));
}

inline std::string Real(uint64_t number, double value) {
  std::string bytes = Varint(number << 3 | 1);
  for (int shift = 0; shift < 64; shift += 8) {
    bytes += static_cast<char>(std::bit_cast<uint64_t>(value) >> shift);
  }
  return bytes;
}

// A text, or a message.
inline std::string Len(uint64_t number, std::string_view bytes) {
  return Varint(number << 3 | 2) + Varint(bytes.size()) + std::string(bytes);
}

inline std::string Packed(uint64_t number, std::initializer_list<uint64_t> values) {
  std::string bytes;
  for (const uint64_t value : values) bytes += Varint(value);
  return Len(number, bytes);
}

}  // namespace tracepivot::test
