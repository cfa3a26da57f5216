#pragma once

#include "core/query/pivot.h"

namespace tracepivot {

inline constexpr uint32_t kMaxLanes = 300;
inline constexpr uint32_t kMaxLaneDepth = 256;  // Deeper rows are drawn at this level's last.
inline constexpr uint32_t kMaxLanePixels = 16'384;

// The rows that pass the filter as bars on their lanes. Rows that start in the same pixel of a
// lane's level become one bar, so the result is small however many rows there are.
Steps ComputeLanes(Pivot& pivot, LanesRequest request, LanesResult& out);

}  // namespace tracepivot
