#pragma once

#include "core/query/pivot.h"

namespace tracepivot {

inline constexpr uint32_t kMaxLanes = 300;
inline constexpr uint32_t kMaxLaneDepth = 256;  // Deeper rows are drawn at this level's last.
inline constexpr uint32_t kMaxLanePixels = 16'384;
inline constexpr uint32_t kMaxLaneBars = 200'000;
static_assert(kMaxLanes * kMaxLaneDepth <= kMaxLaneBars,
              "Merging must be able to reach the limit.");

// The rows that pass the filter as bars on their lanes. Rows that start in the same pixel of a
// lane's level become one bar, or in the same 2, 4, ... pixels if there would be too many bars.
Steps ComputeLanes(Pivot& pivot, LanesRequest request, LanesResult& out);

}  // namespace tracepivot
