// How the steps of one build shared its time.

#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "plugins/ninja/builds.h"

namespace tracepivot::ninja {

struct Placement {
  // Each moment is divided among the steps that run in it. These add up to exactly the time in
  // which any step ran.
  int64_t weighted_time = 0;
  uint32_t slot = 0;  // The lowest one that was free, from 0. Steps in one slot never overlap.
};

// One for each step.
std::vector<Placement> PlaceSteps(std::span<const Step> steps);

}  // namespace tracepivot::ninja
