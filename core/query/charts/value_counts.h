// Counts one side's rows by their class, the bucket of their value and perhaps a bucket of time.

#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "core/query/charts/bucketed_percentiles.h"
#include "core/query/pivot/grouping.h"

namespace tracepivot {

class ValueCounts {
 public:
  using ClassTest = std::function<bool(uint32_t of_class)>;

  // Of the rows that meet one class of the grouping's regions.
  ValueCounts(const Grouping& grouping, uint32_t region_class, ExprPtr value,
              std::vector<uint32_t> class_of_atom, Tuning tuning);

  // The first pass. It stops early, having made the extent real, if integers outgrow 64 bits.
  Steps Measure(ValueExtent& extent) const;
  // The second. Without `time_edges` there is one column. With them, a row counts in each bucket of
  // time that it overlaps, as it would in a range.
  Steps Count(const ValueBuckets& buckets, std::span<const int64_t> time_edges, ClassTest is_ranked,
              std::span<const uint32_t> percents);
  // Exactly, for the percents and among the classes that Count() was given.
  Steps FindPercentiles(std::vector<Number>& out) const;

  // For each column in turn, the count in each bucket of values.
  [[nodiscard]] std::vector<double> Cells(const ClassTest& is_wanted) const;
  // The rows in each bucket of values, whatever their time, and then those that have no value.
  [[nodiscard]] std::vector<uint32_t> Totals(const ClassTest& is_wanted) const;

 private:
  [[nodiscard]] Vector ValuesOf(RowBatch rows, bool as_reals) const;
  // Counts one batch in every `stride`, from nothing.
  Steps CountBatches(size_t stride, std::span<const int64_t> time_edges);
  [[nodiscard]] std::vector<uint32_t> RankedCounts() const;
  // Turns the strip of each row into its place, and notes those that span columns.
  void PlaceInTime(RowBatch rows, std::span<uint32_t> places, std::span<const int64_t> edges);
  // A strip is one class's bucket of values, or its nulls, through all time.
  [[nodiscard]] uint32_t StripOf(uint32_t of_class, uint32_t bucket) const {
    return (of_class * (buckets_->size() + 1)) + bucket;
  }
  // In the two arrays below.
  [[nodiscard]] uint32_t PlaceOf(uint32_t strip, uint32_t column) const {
    return (column * StripOf(class_count_, 0)) + strip;
  }

  const Grouping& grouping_;
  uint32_t region_class_;
  RowBatch rows_;
  ExprPtr value_;
  std::vector<uint32_t> class_of_atom_;
  uint32_t class_count_ = 1;
  Tuning tuning_;
  const ValueBuckets* buckets_ = nullptr;
  ClassTest is_ranked_;
  std::optional<BucketedPercentiles> percentiles_;
  uint32_t column_count_ = 0;
  // The further column has the rows that are not inside just one.
  std::vector<uint32_t> counts_;
  // How many more rows that span columns are in this one than in the one before.
  std::vector<int32_t> spanning_steps_;
  std::vector<uint32_t> others_ = std::vector<uint32_t>(tuning_.batch_size);  // Room for a batch.
};

}  // namespace tracepivot
