// The rows of a table that pass a filter and lie in a range.

#pragma once

#include <memory>
#include <vector>

#include "core/base/steps.h"
#include "core/query/pivot/domains.h"
#include "core/query/pivot/tuning.h"
#include "core/table/table.h"

namespace tracepivot {

struct SelectionSpec {
  std::shared_ptr<const Table> table;  // Keeps the table's whole data set alive.
  RowContext context;
  ExprPtr filter;  // May be null.

  bool operator==(const SelectionSpec&) const = default;
};

class RowSelection {
 public:
  explicit RowSelection(SelectionSpec spec) : spec_(std::move(spec)) {}

  Steps Compute(Tuning tuning);

  [[nodiscard]] const SelectionSpec& spec() const { return spec_; }
  // In the table's order.
  [[nodiscard]] RowBatch rows() const {
    return is_everything_ ? RowBatch(0, spec_.table->row_count()) : RowBatch::Ascending(list_);
  }

 private:
  // Returns how many pass, and writes them to `out`.
  size_t SelectFrom(RowBatch batch, RowId* out) const;

  SelectionSpec spec_;
  bool is_everything_ = false;
  std::vector<RowId> list_;
};

// The times of a batch of rows, by the table's roles. The table must have a start.
class RowTimes {
 public:
  RowTimes(const Table& table, RowBatch rows);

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

 private:
  std::vector<Cell> starts_;
  std::vector<Cell> durations_;
};

}  // namespace tracepivot
