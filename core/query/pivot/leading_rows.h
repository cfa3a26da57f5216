// Narrows rows down to those that may come first in a sort, so that showing the top of a long list
// costs one pass and next to no memory.

#pragma once

#include <cstdint>
#include <vector>

#include "core/query/pivot/ordering.h"

namespace tracepivot {

class LeadingRows {
 public:
  // `key` is the sort's first, and must be a number.
  LeadingRows(const SortKey& key, uint32_t wanted);

  // Returns false if the values cannot be narrowed down: too many tie, or some outgrew 64 bits.
  bool Add(const Vector& values, RowBatch rows);

  // In the order added. The first `wanted` rows of the whole sort are among them.
  std::vector<RowId> Finish();

 private:
  struct Candidate {
    uint64_t place;  // Smaller comes first.
    Cell value;
    RowId row;
  };

  [[nodiscard]] uint64_t PlaceOfCell(Cell cell, bool is_real) const;
  void Narrow();

  SortKey key_;
  uint32_t wanted_;
  Candidate last_ = {kLastPlace, Cell::Null(), 0};  // Of the first `wanted` so far.
  std::vector<Candidate> candidates_;
  size_t narrow_at_ = 0;
};

}  // namespace tracepivot
