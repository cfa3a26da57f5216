// Two cells in one vector register, for the loops that compilers do not vectorise well for Wasm.

#pragma once

#include <cstdint>
#include <cstring>
#include <span>

#include "core/storage/cell.h"

namespace tracepivot {

// Arithmetic on it wraps. A comparison gives all ones where it holds.
using CellPair = uint64_t __attribute__((vector_size(16)));
using IntegerPair = int64_t __attribute__((vector_size(16)));
using RealPair = double __attribute__((vector_size(16)));

inline constexpr CellPair kNullPair = {uint64_t{1} << 63, uint64_t{1} << 63};

inline CellPair LoadPair(const Cell* cells) {
  CellPair pair;
  std::memcpy(&pair, cells, sizeof pair);
  return pair;
}

inline void StorePair(CellPair pair, Cell* cells) {
  std::memcpy(static_cast<void*>(cells), &pair, sizeof pair);
}

// Every bit that any cell has, and so a bound on them all. A null or a negative sets the top bit.
inline uint64_t CombinedBits(std::span<const Cell> cells) {
  uint64_t bits = 0;
#pragma clang loop interleave_count(4)
  for (const Cell cell : cells) bits |= static_cast<uint64_t>(cell.integer());
  return bits;
}

inline bool HasNull(std::span<const Cell> cells) {
  IntegerPair found{};
#pragma unroll 4
  for (size_t i = 0; i + 1 < cells.size(); i += 2) found |= LoadPair(&cells[i]) == kNullPair;
  return (found[0] | found[1]) != 0 || (!cells.empty() && cells.back().is_null());
}

}  // namespace tracepivot
