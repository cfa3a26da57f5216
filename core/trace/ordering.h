// Puts rows in order: first into groups, such as lanes, and then each group by time.

#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "core/storage/cell_column.h"

namespace tracepivot {

// A counting sort. Each group keeps the order of its rows.
class RowGroups {
 public:
  // Rows whose key is `key_count` or more are left out.
  template <typename KeyOf>
  RowGroups(RowId row_count, uint32_t key_count, KeyOf key_of) : bounds_(size_t{key_count} + 2) {
    for (RowId row = 0; row < row_count; ++row) {
      if (const uint32_t key = key_of(row); key < key_count) ++bounds_[key + 2];
    }
    std::partial_sum(bounds_.begin(), bounds_.end(), bounds_.begin());
    rows_.resize(bounds_.back());
    for (RowId row = 0; row < row_count; ++row) {
      if (const uint32_t key = key_of(row); key < key_count) rows_[bounds_[key + 1]++] = row;
    }
    bounds_.pop_back();
  }

  [[nodiscard]] uint32_t size() const { return static_cast<uint32_t>(bounds_.size() - 1); }
  // How many rows the earlier groups have.
  [[nodiscard]] RowId first(uint32_t key) const { return bounds_[key]; }
  std::span<RowId> operator[](uint32_t key) {
    return {rows_.data() + bounds_[key], bounds_[key + 1] - bounds_[key]};
  }

 private:
  std::vector<RowId> bounds_;
  std::vector<RowId> rows_;
};

struct TimedRow {
  int64_t start = 0;
  int64_t end = 0;
  RowId row = 0;
};

// By start, then longest first, then by row. Linear if they are nearly in order, as traces are.
void SortByTime(std::span<TimedRow> rows);

// Sorts `rows` by their `times`, stably. `scratch` is left holding them with their times.
void SortByTime(std::span<RowId> rows, const CellColumn& times, std::vector<TimedRow>& scratch);

}  // namespace tracepivot
