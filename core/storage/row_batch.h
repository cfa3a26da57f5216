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
  // Its slices become runs wherever no row is missing.
  static RowBatch Ascending(std::span<const RowId> rows) {
    RowBatch batch(rows);
    batch.is_ascending_ = true;
    return batch;
  }

  [[nodiscard]] size_t size() const { return count_; }
  [[nodiscard]] bool is_run() const { return list_ == nullptr; }
  // Empty for a run.
  [[nodiscard]] std::span<const RowId> list() const { return {list_, is_run() ? 0 : count_}; }
  RowId operator[](size_t index) const {
    return list_ != nullptr ? list_[index] : first_ + static_cast<RowId>(index);
  }

  // At most `count` rows, from the one at `offset`.
  [[nodiscard]] RowBatch Slice(size_t offset, size_t count) const {
    if (count > count_ - offset) count = count_ - offset;
    if (is_run()) return {first_ + static_cast<RowId>(offset), count};
    const std::span rows(list_ + offset, count);
    if (is_ascending_ && count > 0 && rows.back() - rows.front() == count - 1) {
      return {rows.front(), count};
    }
    return is_ascending_ ? Ascending(rows) : RowBatch(rows);
  }

 private:
  const RowId* list_ = nullptr;
  RowId first_ = 0;
  size_t count_ = 0;
  bool is_ascending_ = false;
};

}  // namespace tracepivot
