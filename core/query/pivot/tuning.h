#pragma once

#include <cstddef>
#include <cstdint>

#include "core/storage/row_batch.h"

namespace tracepivot {

// Switches for the fast paths. No result depends on them, and tests turn each off to prove it.
struct Tuning {
  size_t batch_size = kBatchSize;
  // How many rows of a long sorted list are found before someone scrolls past them.
  uint32_t leading_rows = 1024;
  bool direct_arrays = true;
  bool partial_sort = true;
  bool reuse_stages = true;
};

}  // namespace tracepivot
