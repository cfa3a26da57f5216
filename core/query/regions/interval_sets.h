// Many sets of time, each kept as sorted intervals that neither touch nor overlap.

#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/storage/key_index.h"
#include "core/table/projection.h"

namespace tracepivot {

// One set of an IntervalSets. It is small, so that a loop can keep it in registers.
//
// Its time is cut into equal slots, several for each interval, so that a search rarely has more
// than one interval to look at.
class IntervalSet {
 public:
  struct Interval : TimeRange {
    uint64_t length_before = 0;  // Of those before it in the set.
  };

  // The first interval that ends after `time`, which must be below INT64_MAX. The others follow it
  // in memory, and after the last comes one that starts at INT64_MAX.
  [[nodiscard, gnu::always_inline]] const Interval* FirstEndingAfter(int64_t time) const {
    const uint64_t offset =
        static_cast<uint64_t>(std::max(time, origin_)) - static_cast<uint64_t>(origin_);
    const uint32_t* slot = slots_ + std::min<uint64_t>(offset >> shift_, last_slot_);
    const Interval* found = intervals_ + slot[0];
    // One step is nearly always enough, and taking it without a branch mispredicts nothing.
    found += static_cast<int>(found->end <= time);
    if (found->end > time) [[likely]] {
      return found;
    }
    found = intervals_ + slot[0];
    for (uint32_t count = slot[1] - slot[0] + 1; count > 1; count -= count / 2) {
      found += found[(count / 2) - 1].end <= time ? count / 2 : 0;
    }
    return found;
  }

  // From the end of the interval before this one, or from the beginning of time.
  [[nodiscard]] TimeRange GapBefore(const Interval* next) const {
    return {next->start == origin_ ? INT64_MIN : next[-1].end, next->start};
  }

  [[nodiscard, gnu::always_inline]] int64_t LengthWithin(TimeRange range) const {
    // Short cuts for a range within one interval would cost more than they save, in mispredictions.
    const uint64_t length =
        LengthBefore(std::max(range.end, range.start)) - LengthBefore(range.start);
    return static_cast<int64_t>(std::min<uint64_t>(length, INT64_MAX));
  }

 private:
  friend class IntervalSets;

  [[nodiscard, gnu::always_inline]] uint64_t LengthBefore(int64_t time) const {
    const Interval* next = FirstEndingAfter(std::min(time, INT64_MAX - 1));
    const auto reached = static_cast<uint64_t>(std::max(time, next->start));
    return next->length_before + reached - static_cast<uint64_t>(next->start);
  }

  const Interval* intervals_ = nullptr;
  const uint32_t* slots_ = nullptr;
  int64_t origin_ = 0;
  int shift_ = 0;  // A slot is 2^shift long.
  uint32_t last_slot_ = 0;
};

class IntervalSets {
 public:
  struct Entry {
    int64_t key = 0;  // Names its set.
    TimeRange time;   // Not empty.
  };

  // Each set is the union of its entries. Sets are numbered in the order of their keys.
  explicit IntervalSets(std::vector<Entry> entries);
  // A copy's sets would point into the original.
  IntervalSets(const IntervalSets&) = delete;
  IntervalSets& operator=(const IntervalSets&) = delete;
  IntervalSets(IntervalSets&&) = default;
  IntervalSets& operator=(IntervalSets&&) = default;

  [[nodiscard]] uint32_t size() const { return keys_.size(); }
  [[nodiscard]] int64_t key(uint32_t set) const { return keys_[set]; }
  [[nodiscard]] const IntervalSet& operator[](uint32_t set) const { return sets_[set]; }
  // Null if there is none.
  [[nodiscard]] const IntervalSet* Find(int64_t key) const {
    const uint32_t set = keys_.Find(key);
    return set == KeyIndex::kAbsent ? nullptr : &sets_[set];
  }
  // The first set whose key is at least this one, or size().
  [[nodiscard]] uint32_t LowerBound(int64_t key) const;

 private:
  // For the intervals from `first` on.
  void AddSet(uint32_t first);

  KeyIndex keys_;
  std::vector<IntervalSet> sets_;
  // Each set's end with an empty one at the largest time.
  std::vector<IntervalSet::Interval> intervals_;
  // The first interval that ends after each slot's start, and after a set's slots its empty one.
  std::vector<uint32_t> slots_;
};

}  // namespace tracepivot
