// The rows of a table that pass a filter, lie in a range and meet regions.

#pragma once

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "core/base/steps.h"
#include "core/query/pivot/domains.h"
#include "core/query/pivot/row_set.h"
#include "core/query/pivot/row_times.h"
#include "core/query/pivot/tuning.h"
#include "core/table/table.h"

namespace tracepivot {

struct RegionSpec;
class Regions;

struct SelectionSpec {
  std::shared_ptr<const Table> table;        // Keeps the table's whole data set alive.
  RowContext context;                        // Without regions. See RowSelection::context().
  ExprPtr filter;                            // May be null.
  std::shared_ptr<const RegionSpec> during;  // May be null.

  [[nodiscard]] bool HasRegionsOf(const SelectionSpec& other) const;
  bool operator==(const SelectionSpec& other) const {
    return HasRegionsOf(other) && context == other.context && filter == other.filter;
  }
};

class RowSelection {
 public:
  // `regions` are the spec's, if another selection has found them already.
  explicit RowSelection(SelectionSpec spec, std::shared_ptr<const Regions> regions = nullptr)
      : spec_(std::move(spec)), regions_(std::move(regions)) {}

  Steps Compute(Tuning tuning);

  [[nodiscard]] const SelectionSpec& spec() const { return spec_; }
  // Null without `during`.
  [[nodiscard]] const std::shared_ptr<const Regions>& regions() const { return regions_; }
  [[nodiscard]] size_t row_count() const { return set_ ? set_->size() : spec_.table->row_count(); }
  // The next rows in the table's order, perhaps listed in `room`. `next` starts at 0.
  RowBatch NextRows(size_t& next, size_t most_rows, std::vector<RowId>& room) const;
  // All of them in the table's order, for reading here and there. The first call lists them.
  [[nodiscard]] RowBatch rows() const;

  // The view's time: its range, and its regions.
  [[nodiscard]] const RowContext& context() const { return context_; }
  // For some of rows(), in order. It clips nothing if none of them is cut, which reads quicker.
  [[nodiscard]] RowContext ContextFor(RowBatch rows) const;

 private:
  Steps FindRegions(Tuning tuning);
  // Each returns the rows that pass: `batch` itself if all do, and otherwise a list in `room`.
  RowBatch SelectInRange(RowBatch batch, TimeRange range, RowId* room);
  RowBatch SelectInRegions(RowBatch batch, RowId* room);
  // `batch` is a run, or the list in `room`.
  void AddThoseThatPass(RowBatch batch, RowId* room, RowSet& passing) const;

  SelectionSpec spec_;
  std::shared_ptr<const Regions> regions_;
  RowContext context_;
  std::optional<RowSet> set_;  // None if every row passes.
  mutable std::vector<RowId> list_;
  std::vector<RowId> cut_rows_;       // Those that lie only partly in the view's time.
  std::vector<int64_t> cut_lengths_;  // With regions: of each of those, that part.
};

}  // namespace tracepivot
