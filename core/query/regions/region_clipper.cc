#include "core/query/regions/region_clipper.h"

#include "core/query/regions/region_finder.h"

namespace tracepivot {
namespace {

// Null if the time meets none of the regions.
const IntervalSet::Interval* FirstMet(const IntervalSet* regions, TimeRange time) {
  if (regions == nullptr || time.start >= time.end) return nullptr;
  const IntervalSet::Interval* first = regions->FirstEndingAfter(time.start);
  return first->start < time.end ? first : nullptr;
}

}  // namespace

[[gnu::noinline]] RegionClipper::RegionClipper(const RowContext& context, RowBatch rows)
    : times_(context.regions->table(), rows),
      range_(context.read.range.value_or(kAllTime)),
      firsts_(rows.size()) {
  RegionFinder finder(context, rows);
  for (size_t i = 0; i < firsts_.size(); ++i) {
    const int64_t length = LengthToMeet(times_.durations()[i]);
    firsts_[i] = FirstMet(finder.RegionsOf(i), TimeToMeet(times_.starts()[i], length, range_));
  }
}

}  // namespace tracepivot
