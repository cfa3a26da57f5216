// Searches 16 bytes at a time. The same code compiles to Wasm SIMD and to the host's vectors, so
// native tests run what ships. Use it in place of memchr and memcmp, which are byte loops in Wasm.

#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace tracepivot {

inline constexpr ptrdiff_t kBlockSize = 16;

// Bytes are signed, so `block < ' '` finds control characters and everything past ASCII at once.
using ByteBlock = signed char __attribute__((vector_size(kBlockSize)));

// All 16 bytes must be readable.
inline ByteBlock LoadBlock(const char* bytes) {
  ByteBlock block;
  std::memcpy(&block, bytes, sizeof block);
  return block;
}

// Takes the result of a comparison. Bit i is set if byte i matched.
inline uint32_t MatchBits(ByteBlock matches) {
  using Bits = bool __attribute__((ext_vector_type(kBlockSize)));
  return __builtin_bit_cast(uint16_t, __builtin_convertvector(matches, Bits));
}

// The first `wanted` in [from, end), or `end`. Reads nothing past `end`.
inline const char* FindByte(const char* from, const char* end, char wanted) {
  for (; end - from >= kBlockSize; from += kBlockSize) {
    const uint32_t found = MatchBits(LoadBlock(from) == static_cast<signed char>(wanted));
    if (found != 0) return from + std::countr_zero(found);
  }
  while (from != end && *from != wanted) ++from;
  return from;
}

}  // namespace tracepivot
