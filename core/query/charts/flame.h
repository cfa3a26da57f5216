#pragma once

#include "core/query/pivot.h"

namespace tracepivot {

inline constexpr size_t kMaxFlameFrames = 200'000;

// The groups beneath a root that are wide enough to see, widest first. There are no frames if the
// view has no such root.
Steps ComputeFlame(Pivot& pivot, FlameRequest request, FlameResult& out);

}  // namespace tracepivot
