#pragma once

#include <cstddef>
#include <cstdint>

#include "core/storage/row_batch.h"

namespace tracepivot {

// Switches for the fast paths. No result depends on them, but for how a real's last digit is
// rounded, and tests turn each off to prove it.
struct Tuning {
  size_t batch_size = kBatchSize;
  // How many rows of a long sorted list are found before someone scrolls past them.
  uint32_t leading_rows = 1024;
  // So few items are sorted by comparing them, and more are first divided. See ordering.h.
  uint32_t short_stretch = 512;
  bool direct_arrays = true;
  // Whether rows that agree in the last key are coded together. See AtomCoder::CodeStreak().
  bool streaks = true;
  bool partial_sort = true;
  bool reuse_stages = true;
  // Whether a limit or `having` leaves shut the groups that can hold no line. See group_bounds.h.
  bool prune_groups = true;

  // How many values a sort or a merge handles between two pauses.
  [[nodiscard]] size_t step_size() const { return 16 * batch_size; }
};

}  // namespace tracepivot
