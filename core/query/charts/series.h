#pragma once

#include "core/query/pivot.h"

namespace tracepivot {

inline constexpr uint32_t kMaxBuckets = 10'000;
inline constexpr uint32_t kMaxSeries = 64;

// Each value is what the table would show for that group with that bucket as its range: clipped,
// then aggregated, then composed.
Steps ComputeSeries(Pivot& pivot, SeriesRequest request, SeriesResult& out);

}  // namespace tracepivot
