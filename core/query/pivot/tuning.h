#pragma once

#include <cstddef>

#include "core/storage/row_batch.h"

namespace tracepivot {

// Switches for the fast paths. No result depends on them, and tests turn each off to prove it.
struct Tuning {
  size_t batch_size = kBatchSize;
  bool direct_arrays = true;
  bool partial_sort = true;
  bool reuse_stages = true;
};

}  // namespace tracepivot
