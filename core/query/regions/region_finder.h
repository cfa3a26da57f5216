#pragma once

#include <algorithm>

#include "core/query/pivot/row_context.h"
#include "core/query/pivot/row_times.h"
#include "core/query/regions/region_cover.h"

namespace tracepivot {

// An instant meets what the nanosecond that starts with it meets.
inline int64_t LengthToMeet(Cell duration) { return std::max<int64_t>(duration.integer(), 1); }

// A row's time within the range. It is empty, or ends before it starts, if there is none.
inline TimeRange TimeToMeet(Cell start, int64_t length, TimeRange range) {
  if (start.is_null()) return {};
  return {std::max(start.integer(), range.start),
          std::min(EndOf(start.integer(), length), range.end)};
}

// Finds the regions that the rows of a batch may meet, by their owners.
class RegionFinder {
 public:
  // The context must have regions.
  RegionFinder(const RowContext& context, RowBatch rows)
      : sets_(context.regions->by_owner()),
        region_class_(context.region_class),
        set_(sets_.Find(KeyIndex::Pair(region_class_, 0))) {
    if (const ProjectionPtr& owners = context.regions->owners()) owners_ = ReadRole(owners, rows);
  }

  // Null if the row's owner has none.
  const IntervalSet* RegionsOf(size_t index) {
    if (owners_.size() > 0 && owners_[index] != owner_) {
      owner_ = owners_[index];
      set_ = owner_.is_null() ? nullptr : sets_.Find(KeyIndex::Pair(region_class_, owner_.code()));
    }
    return set_;
  }

 private:
  const IntervalSets& sets_;
  uint32_t region_class_;
  Vector owners_;  // Empty if all rows meet the same regions.
  Cell owner_ = Cell::Integer(0);
  const IntervalSet* set_;
};

}  // namespace tracepivot
