// Finds the value of a given rank among many, exactly, and without copying or reordering them.

#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/base/steps.h"
#include "core/query/pivot/tuning.h"
#include "core/storage/number.h"

namespace tracepivot {

// Values, in no order.
struct RankedPieces {
  std::vector<std::span<const uint32_t>> small;
  std::vector<std::span<const int64_t>> large;

  template <typename Visit>
  void ForEachPiece(Visit visit) const {
    for (const auto piece : small) visit(piece);
    for (const auto piece : large) visit(piece);
  }
  [[nodiscard]] size_t CountValues() const;
};

struct RankedValues {
  int64_t at_rank = 0;
  int64_t next = 0;  // The same, if the rank is the last.
};

// A percentile that lies so many hundredths of the way between two ranks' values.
inline Number Interpolate(Number low, Number high, double hundredths, bool is_whole) {
  const Number step = (high - low) * hundredths / 100;
  return low + (is_whole ? Number(step.ToIntegerCell(), false) : step);
}

// `rank` counts from 0, and must be less than the number of values.
RankedValues SelectRank(const RankedPieces& pieces, size_t rank, Tuning tuning);
Steps SelectRankInSteps(const RankedPieces& pieces, size_t rank, Tuning tuning, RankedValues& out);

}  // namespace tracepivot
