// Clips a batch of rows to regions.
//
// A row counts once even if it meets several regions. With regions [0, 10) and [20, 50), the row
// [5, 25) has the pieces [5, 10) and [20, 25), so a count of 1 and a clipped duration of 5 + 5.

#pragma once

#include <algorithm>
#include <vector>

#include "core/query/pivot/row_context.h"
#include "core/query/pivot/row_times.h"
#include "core/query/regions/region_cover.h"

namespace tracepivot {

class RegionClipper {
 public:
  // The context must have regions.
  RegionClipper(const RowContext& context, RowBatch rows);

  [[nodiscard]] const RowTimes& times() const { return times_; }
  // As for a range: an interval must overlap a region, and an instant lie inside one.
  [[nodiscard]] bool Meets(size_t index) const { return firsts_[index] != nullptr; }
  // For a row that meets one.
  [[nodiscard]] bool IsWhollyIn(size_t index) const {
    return times_.start(index) >= std::max(firsts_[index]->start, range_.start) &&
           times_.end(index) <= std::min(firsts_[index]->end, range_.end);
  }

  // Calls `visit(TimeRange)` for each piece of a row, in order. An instant has one, which is empty.
  template <typename Visit>
  void ForEachPiece(size_t index, Visit visit) const {
    const IntervalSet::Interval* region = firsts_[index];
    if (region == nullptr) return;
    const int64_t from = std::max(times_.start(index), range_.start);
    const int64_t to = std::min(times_.end(index), range_.end);
    do {
      visit(TimeRange{std::max(from, region->start), std::min(to, region->end)});
    } while ((++region)->start < to);
  }

 private:
  RowTimes times_;
  TimeRange range_;
  // The first region that each row meets, or null.
  std::vector<const IntervalSet::Interval*> firsts_;
};

// Reads a projection in any context. With regions, an amount that uses the range is added up over a
// row's pieces. Any other such value is read once, from its first piece's start to its last's end.
void ReadClipped(const Projection& projection, const RowContext& context, RowBatch rows, Cell* out);

}  // namespace tracepivot
