// Exact percentiles of values that are counted in buckets. The counts tell which bucket holds a
// percentile, so only the values of a few buckets have to be kept.

#pragma once

#include <span>
#include <vector>

#include "core/base/steps.h"
#include "core/query/charts/value_buckets.h"
#include "core/query/pivot/tuning.h"

namespace tracepivot {

class BucketedPercentiles {
 public:
  using Counts = std::span<const uint32_t>;  // By bucket.

  // The buckets and the percents must outlive it.
  BucketedPercentiles(const ValueBuckets& buckets, std::span<const uint32_t> percents)
      : buckets_(buckets), percents_(percents), is_kept_(buckets.size()) {}

  // Also keeps the buckets that are within `margin` percent of a percentile. If one of them is new,
  // it returns true and forgets the values, which must then all be added again.
  bool KeepNear(Counts counts, uint32_t margin);
  // By bucket, 1 or 0. A bucket that has room for only one value is never kept.
  [[nodiscard]] std::span<const uint8_t> is_kept() const { return is_kept_; }
  // Adds each cell for which `is_added[keys[i]]` is 1. Those must be the ones in kept buckets.
  void Add(std::span<const Cell> cells, const uint32_t* keys, const uint8_t* is_added);

  // KeepNear() must have returned false for these counts. With `is_whole`, it rounds what lies
  // between two values. Without values there are no percentiles.
  Steps Find(Counts counts, bool is_whole, Tuning tuning, std::vector<Number>& out) const;

 private:
  struct Place {
    size_t bucket = 0;
    size_t kept_before = 0;  // How many kept values have a lower rank.
  };
  [[nodiscard]] Place PlaceOf(Counts counts, uint64_t rank) const;

  const ValueBuckets& buckets_;
  std::span<const uint32_t> percents_;
  std::vector<uint8_t> is_kept_;
  std::vector<std::vector<int64_t>> ordinals_;  // By batch, so that none is ever moved.
  std::vector<int64_t> room_;
};

}  // namespace tracepivot
