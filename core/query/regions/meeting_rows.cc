#include "core/query/regions/meeting_rows.h"

#include <algorithm>
#include <array>
#include <bit>

#include "core/query/regions/region_finder.h"

namespace tracepivot {
namespace {

constexpr uint32_t kBlock = RowTimes::kBlock;

// Some time that is all within the view's time, or all outside it.
struct EvenTime {
  TimeRange time;
  bool is_inside = false;
};

EvenTime EvenTimeAt(int64_t moment, const IntervalSet& regions, TimeRange range) {
  if (moment < range.start) return {{INT64_MIN, range.start}};
  if (moment >= range.end) return {{range.end, INT64_MAX}};
  const IntervalSet::Interval* next = regions.FirstEndingAfter(moment);
  if (moment < next->start) return {regions.GapBefore(next)};
  return {{std::max(next->start, range.start), std::min(next->end, range.end)}, true};
}

RowId* ListRows(RowId first, uint32_t bits, RowId* out) {
  if (bits == ~uint32_t{0}) {
#pragma unroll
    for (uint32_t i = 0; i < kBlock; ++i) out[i] = first + i;
    return out + kBlock;
  }
  for (; bits != 0; bits &= bits - 1) *out++ = first + static_cast<RowId>(std::countr_zero(bits));
  return out;
}

}  // namespace

// Rows are taken in blocks, with a bit for each. If all meet the same regions, most of a block lie
// in the same region, or the same gap, as one of the block before. Only the others are measured.
[[gnu::noinline]] size_t SelectMeeting(const RowContext& context, RowBatch rows, RowId* meeting,
                                       std::vector<RowId>& cut_rows,
                                       std::vector<int64_t>& cut_lengths) {
  const RowTimes times(context.regions->table(), rows);
  const Cell* starts = times.starts();
  const Cell* durations = times.durations();
  const TimeRange range = context.read.range.value_or(kAllTime);
  RegionFinder finder(context, rows);
  const IntervalSet* shared = context.regions->owners() ? nullptr : finder.RegionsOf(0);
  RowId* next_meeting = meeting;
  EvenTime recent;
  std::array<int64_t, kBlock> lengths{};
  for (uint32_t block = 0; block < rows.size(); block += kBlock) {
    const uint32_t unknown = times.OutsideOf(recent.time, block);
    uint32_t inside = 0;  // Some of its time is.
    uint32_t outside = 0;
    for (uint32_t left = unknown; left != 0; left &= left - 1) {
      const int bit = std::countr_zero(left);
      const size_t i = block + static_cast<size_t>(bit);
      const IntervalSet* regions = shared != nullptr ? shared : finder.RegionsOf(i);
      if (regions == nullptr || starts[i].is_null()) continue;
      const int64_t whole = LengthToMeet(durations[i]);
      const int64_t part = regions->LengthWithin(TimeToMeet(starts[i], whole, range));
      lengths[bit] = part;
      inside |= static_cast<uint32_t>(part > 0) << bit;
      outside |= static_cast<uint32_t>(part < whole) << bit;
    }
    for (uint32_t cut = inside & outside; cut != 0; cut &= cut - 1) {
      cut_rows.push_back(rows[block + std::countr_zero(cut)]);
      cut_lengths.push_back(lengths[std::countr_zero(cut)]);
    }
    const bool has_known_inside = recent.is_inside && block + kBlock <= rows.size();
    next_meeting = ListRows(rows[block], inside | (has_known_inside ? ~unknown : 0), next_meeting);
    if (const uint32_t uncut = inside ^ outside; uncut != 0 && shared != nullptr) {
      recent = EvenTimeAt(times.start(block + std::bit_width(uncut) - 1), *shared, range);
    }
  }
  return static_cast<size_t>(next_meeting - meeting);
}

}  // namespace tracepivot
