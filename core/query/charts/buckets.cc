#include "core/query/charts/buckets.h"

#include <algorithm>
#include <bit>

namespace tracepivot {
namespace {

constexpr int kTimeBits = 24;
constexpr int kScaleBits = 40;

}  // namespace

std::vector<int64_t> EdgesOf(TimeRange window, uint32_t wanted) {
  const int64_t length = window.end - window.start;
  const int64_t count = std::min<int64_t>(std::max(wanted, 1U), length);
  std::vector<int64_t> edges;
  for (int64_t i = 0; i <= count; ++i) {
    edges.push_back(window.start + (length / count * i) + (length % count * i / count));
  }
  return edges;
}

BucketFinder::BucketFinder(std::span<const int64_t> edges)
    : edges_(edges.data()),
      origin_(static_cast<uint64_t>(edges.front())),
      length_(static_cast<uint64_t>(edges.back()) - origin_),
      shift_(std::max(static_cast<int>(std::bit_width(length_)) - kTimeBits, 0)),
      scale_((uint64_t{edges.size() - 1} << kScaleBits) / ((length_ >> shift_) + 1)) {}

uint32_t BucketFinder::Guess(int64_t time) const {
  return static_cast<uint32_t>(((OffsetOf(time) >> shift_) * scale_) >> kScaleBits);
}

uint32_t BucketFinder::BucketAt(int64_t time) const {
  uint32_t bucket = Guess(time);
  while (edges_[bucket + 1] <= time) ++bucket;
  return bucket;
}

[[gnu::noinline]] size_t BucketFinder::PlaceWholeRows(const RowTimes& times,
                                                      std::span<uint32_t> states, uint32_t stride,
                                                      uint32_t* others) const {
  const BucketFinder finder = *this;  // A copy stays in registers.
  const int64_t* edges = edges_;
  const Cell* starts = times.starts();
  const Cell* durations = times.durations();
  uint32_t* next_other = others;
  uint32_t recent = 0;  // The last bucket that held a whole row.
  for (uint32_t block = 0; block < states.size(); block += RowTimes::kBlock) {
    uint32_t left = times.OutsideOf({edges[recent], edges[recent + 1]}, block);
    // It is quicker to add this to all the rows, and take it off those that are elsewhere.
    const uint32_t assumed = block + RowTimes::kBlock <= states.size() ? recent * stride : 0;
    if (assumed != 0) {
      for (uint32_t& state : states.subspan(block).first<RowTimes::kBlock>()) state += assumed;
    }
    for (; left != 0; left &= left - 1) {
      const uint32_t i = block + static_cast<uint32_t>(std::countr_zero(left));
      const int64_t start = starts[i].integer();
      states[i] -= assumed;
      if (finder.OffsetOf(start) < finder.length_) [[likely]] {
        uint32_t bucket = finder.Guess(start);
        bucket += edges[bucket + 1] <= start ? 1 : 0;
        if (std::max<int64_t>(durations[i].integer(), 1) <= edges[bucket + 1] - start) [[likely]] {
          states[i] += bucket * stride;
          recent = bucket;
          continue;
        }
      }
      *next_other++ = i;
    }
  }
  return static_cast<size_t>(next_other - others);
}

}  // namespace tracepivot
