// Finds the value of a given rank among many, exactly, and without copying or reordering them.

#pragma once

#include <cstdint>
#include <span>

#include "core/query/pivot/tuning.h"

namespace tracepivot {

struct RankedValues {
  int64_t at_rank = 0;
  int64_t next = 0;  // The same, if the rank is the last.
};

// `rank` counts from 0, and must be less than the number of values.
RankedValues SelectRank(std::span<const std::span<const int64_t>> pieces, size_t rank,
                        Tuning tuning);

}  // namespace tracepivot
