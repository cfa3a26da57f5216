#pragma once

#include <cstdint>

namespace tracepivot {

// Each byte holds a digit's value, and the lowest byte the most significant digit.
constexpr uint64_t ValueOfEightDigits(uint64_t word) {
  word = ((word * ((10 << 8) + 1)) >> 8) & 0x00FF00FF00FF00FF;
  word = ((word * ((100 << 16) + 1)) >> 16) & 0x0000FFFF0000FFFF;
  return (word * ((uint64_t{10'000} << 32) + 1)) >> 32;
}

}  // namespace tracepivot
