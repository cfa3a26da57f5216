#pragma once

#include <algorithm>

#include "core/storage/vector.h"
#include "core/table/table.h"

namespace tracepivot {

// All null if the table lacks the role.
Vector ReadRole(const ProjectionPtr& role, RowBatch rows);

// The times of a batch of rows, by the table's roles. The table must have a start.
class RowTimes {
 public:
  RowTimes(const Table& table, RowBatch rows);

  [[nodiscard]] const Cell* starts() const { return starts_.data(); }
  [[nodiscard]] const Cell* durations() const { return durations_.data(); }

  [[nodiscard]] bool has_time(size_t index) const { return !starts_[index].is_null(); }
  [[nodiscard]] int64_t start(size_t index) const { return starts_[index].integer(); }
  // The start, for an instant.
  [[nodiscard]] int64_t end(size_t index) const {
    return EndOf(start(index), durations_[index].integer());
  }
  // An interval is in a range if they overlap, and an instant if it lies inside.
  [[nodiscard]] bool IsIn(size_t index, TimeRange range) const {
    return has_time(index) && start(index) < range.end &&
           (start(index) >= range.start || end(index) > range.start);
  }
  [[nodiscard]] bool IsWhollyIn(size_t index, TimeRange range) const {
    const int64_t from = start(index);
    // A difference that wraps is negative, which only makes the answer no.
    const auto room =
        static_cast<int64_t>(static_cast<uint64_t>(range.end) - static_cast<uint64_t>(from));
    return (int{from >= std::max(range.start, -INT64_MAX)} & int{from < range.end} &
            int{std::max<int64_t>(durations_[index].integer(), 0) <= room}) != 0;
  }
  [[nodiscard]] bool AreAllWhollyIn(TimeRange range) const;
  // Tables are roughly in order of time, so most rows of a block lie in one region or bucket. This
  // has a bit for each row of the block from `first` on, which is 0 only if it is wholly in there.
  // A last block that is not full has all its rows' bits set.
  [[nodiscard]] uint32_t OutsideOf(TimeRange range, size_t first) const;
  static constexpr uint32_t kBlock = 32;

 private:
  Vector starts_;
  Vector durations_;
};

}  // namespace tracepivot
