// Divides a window of time into buckets that are as equal as whole nanoseconds allow.

#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/query/pivot/row_times.h"

namespace tracepivot {

// One more than there are buckets. The window's length must be positive, and fit 63 bits.
std::vector<int64_t> EdgesOf(TimeRange window, uint32_t wanted);

// Finds the buckets of times. The edges must outlive it.
class BucketFinder {
 public:
  explicit BucketFinder(std::span<const int64_t> edges);

  // For a time within the edges.
  [[nodiscard]] uint32_t BucketAt(int64_t time) const;
  // Adds `stride` times its bucket to the state of each row that lies inside one bucket. Lists the
  // other rows, and returns how many they are.
  size_t PlaceWholeRows(const RowTimes& times, std::span<uint32_t> states, uint32_t stride,
                        uint32_t* others) const;

 private:
  [[nodiscard]] uint64_t OffsetOf(int64_t time) const {
    return static_cast<uint64_t>(time) - origin_;
  }
  // By one multiplication. Everything rounds down, so a wrong guess is always an early one.
  [[nodiscard]] uint32_t Guess(int64_t time) const;

  const int64_t* edges_;
  uint64_t origin_;
  uint64_t length_;
  int shift_;
  uint64_t scale_;
};

}  // namespace tracepivot
