// Sorts items by several values, and only as far as someone looks. Nulls come last in either
// direction, text is in natural order, and ties keep the order in which items were added.

#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "core/query/pivot/tuning.h"
#include "core/storage/vector.h"
#include "core/table/raw_text.h"

namespace tracepivot {

struct SortKey {
  Meaning meaning;
  bool descending = false;
  bool absolute = false;
};

// Where an integer, or a real through FlipIfNegative(), comes in a sort. Null has the last place.
inline constexpr uint64_t kLastPlace = ~uint64_t{0};
constexpr uint64_t PlaceOf(int64_t value, bool descending) {
  const uint64_t ascending = static_cast<uint64_t>(value) + INT64_MAX;
  return descending ? kLastPlace - 1 - ascending : ascending;
}

class Ordering {
 public:
  // There must be at least one key.
  Ordering(std::vector<SortKey> keys, size_t expected_items, Tuning tuning);

  // Adds a batch of items: one vector for each key.
  void Add(std::vector<Vector> values);
  void FinishAdding();

  // Sorts these items among themselves. Use either this or Settle(), not both.
  void SortRun(uint32_t begin, uint32_t end);
  // Puts into these positions the items that a full sort would.
  void Settle(uint32_t begin, uint32_t end);

  // Which item is at a position.
  uint32_t operator[](uint32_t position) const { return entries_[position].item; }

 private:
  // The first key is boiled down to an integer, so most comparisons touch nothing else.
  struct [[gnu::packed]] Entry {
    uint64_t first_key;
    uint32_t item;
  };
  struct Before {
    const Ordering* ordering;
    bool operator()(const Entry& a, const Entry& b) const {
      return a.first_key != b.first_key ? a.first_key < b.first_key
                                        : ordering->BreakTie(a.item, b.item);
    }
  };

  void AddFirstKey(const Vector& values);
  static void SortByFirstKey(std::span<Entry> entries);
  static void SortByDigit(std::span<const Entry> entries, int shift, Entry* out);
  [[nodiscard]] bool BreakTie(uint32_t a, uint32_t b) const;

  std::vector<SortKey> keys_;
  Tuning tuning_;
  std::vector<Entry> entries_;
  // By key, then item. Of the first key, only the values that an integer cannot tell apart.
  std::vector<Vector> values_;
  // Where each stretch of positions starts, and whether it is sorted. Stretches are in order.
  std::map<uint32_t, bool> stretches_;
};

}  // namespace tracepivot
