#pragma once

#include <cstddef>
#include <span>

#include "core/storage/cell.h"

namespace tracepivot {

// Rows that the engine reads with one virtual call. 16 KB of cells stays in the first-level cache.
inline constexpr size_t kBatchSize = 2048;

// Either a run of consecutive rows, or a list of rows in any order. Does not own the list.
class RowBatch {
 public:
  RowBatch() = default;
  RowBatch(RowId first, size_t count) : first_(first), count_(count) {}
  explicit RowBatch(std::span<const RowId> rows) : list_(rows.data()), count_(rows.size()) {}

  [[nodiscard]] size_t size() const { return count_; }
  [[nodiscard]] bool is_run() const { return list_ == nullptr; }
  RowId operator[](size_t index) const {
    return list_ != nullptr ? list_[index] : first_ + static_cast<RowId>(index);
  }

  // At most `count` rows, from the one at `offset`.
  [[nodiscard]] RowBatch Slice(size_t offset, size_t count) const {
    if (count > count_ - offset) count = count_ - offset;
    if (is_run()) return {first_ + static_cast<RowId>(offset), count};
    return RowBatch(std::span(list_ + offset, count));
  }

 private:
  const RowId* list_ = nullptr;
  RowId first_ = 0;
  size_t count_ = 0;
};

}  // namespace tracepivot
