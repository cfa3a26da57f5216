#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "core/table/projection.h"

namespace tracepivot {

class RegionCover;

// The time to which rows are clipped: a range, one class of regions, or the part of those regions
// that lies in the range.
struct RowContext {
  ReadContext read;
  int64_t range_length = 0;
  const RegionCover* regions = nullptr;
  uint32_t region_class = 0;
  // If set, the rows are read in ascending order, and the regions cut only these.
  std::optional<std::span<const RowId>> cut_rows;
  const int64_t* cut_lengths = nullptr;  // With regions, how much of each of those they hold.

  bool operator==(const RowContext& other) const {
    return read.range == other.read.range && range_length == other.range_length &&
           regions == other.regions && region_class == other.region_class;
  }
};

}  // namespace tracepivot
