#include "core/query/charts/bucketed_percentiles.h"

#include <algorithm>
#include <numeric>

#include "core/query/pivot/for_each_where.h"
#include "core/query/pivot/rank_selection.h"

namespace tracepivot {
namespace {

uint64_t TotalOf(std::span<const uint32_t> counts) {
  return std::accumulate(counts.begin(), counts.end(), uint64_t{0});
}

}  // namespace

BucketedPercentiles::Place BucketedPercentiles::PlaceOf(Counts counts, uint64_t rank) const {
  Place place;
  for (; counts[place.bucket] <= rank; ++place.bucket) {
    rank -= counts[place.bucket];
    place.kept_before += is_kept_[place.bucket] != 0 ? counts[place.bucket] : 0;
  }
  place.kept_before += is_kept_[place.bucket] != 0 ? static_cast<size_t>(rank) : 0;
  return place;
}

bool BucketedPercentiles::KeepNear(Counts counts, uint32_t margin) {
  const uint64_t total = TotalOf(counts);
  if (total == 0) return false;
  bool has_new = false;
  for (const uint32_t percent : percents_) {
    const uint64_t lowest = (percent - std::min(margin, percent)) * (total - 1) / 100;
    const uint64_t highest = ((std::min(percent + margin, 100U) * (total - 1)) + 99) / 100;
    const size_t last = PlaceOf(counts, highest).bucket;
    for (size_t bucket = PlaceOf(counts, lowest).bucket; bucket <= last; ++bucket) {
      const bool has_one_value = buckets_.edges()[bucket] + 1 == buckets_.edges()[bucket + 1];
      if (is_kept_[bucket] != 0 || has_one_value) continue;
      is_kept_[bucket] = 1;
      has_new = true;
    }
  }
  if (has_new) ordinals_.clear();
  return has_new;
}

[[gnu::noinline]] void BucketedPercentiles::Add(std::span<const Cell> cells, const uint32_t* keys,
                                                const uint8_t* is_added) {
  room_.resize(cells.size());
  int64_t* end = room_.data();
  const bool is_real = buckets_.is_real();
  ForEachWhere(
      cells.size(), [=](size_t i) { return is_added[keys[i]]; },
      [&](size_t i) { *end++ = FlipIfNegative(cells[i].integer(), is_real); });
  if (end != room_.data()) ordinals_.emplace_back(room_.data(), end);
}

Steps BucketedPercentiles::Find(Counts counts, bool is_whole, Tuning tuning,
                                std::vector<Number>& out) const {
  const uint64_t total = TotalOf(counts);
  if (total == 0) co_return Status();
  const RankedPieces pieces{.large = {ordinals_.begin(), ordinals_.end()}};
  for (const uint32_t percent : percents_) {
    const uint64_t hundredths = percent * (total - 1);
    const Place below = PlaceOf(counts, hundredths / 100);
    const size_t above = PlaceOf(counts, (hundredths + 99) / 100).bucket;
    RankedValues found;
    if (is_kept_[below.bucket] != 0 || is_kept_[above] != 0) {
      co_await SelectRankInSteps(pieces, below.kept_before, tuning, found);
    }
    if (is_kept_[below.bucket] == 0) found = {buckets_.edges()[below.bucket], found.at_rank};
    if (is_kept_[above] == 0) found.next = buckets_.edges()[above];
    out.push_back(Interpolate(ValueOf(found.at_rank, buckets_.is_real()),
                              ValueOf(found.next, buckets_.is_real()),
                              static_cast<double>(hundredths % 100), is_whole));
  }
  co_return Status();
}

}  // namespace tracepivot
