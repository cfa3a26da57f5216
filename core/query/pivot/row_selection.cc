#include "core/query/pivot/row_selection.h"

namespace tracepivot {

RowTimes::RowTimes(const Table& table, RowBatch rows)
    : starts_(rows.size()), durations_(rows.size()) {
  table.roles().start->Read({}, rows, starts_.data());
  if (table.roles().duration) table.roles().duration->Read({}, rows, durations_.data());
}

Steps RowSelection::Compute(Tuning tuning) {
  const RowBatch all(0, spec_.table->row_count());
  is_everything_ = !spec_.filter && !spec_.context.read.range;
  if (!is_everything_) list_.reserve(all.size());
  for (size_t first = 0; first < all.size() && !is_everything_; first += tuning.batch_size) {
    SelectFrom(all.Slice(first, tuning.batch_size));
    co_yield kPause;
  }
  if (list_.size() == all.size()) {
    is_everything_ = true;
    list_.clear();
  }
  if (list_.size() < list_.capacity() / 2) list_.shrink_to_fit();
  co_return Status();
}

void RowSelection::SelectFrom(RowBatch batch) {
  Vector passes(batch.size(), false, Cell::Boolean(true));
  bool any_in_range = true;
  if (const std::optional<TimeRange>& range = spec_.context.read.range) {
    const RowTimes times(*spec_.table, batch);
    any_in_range = false;
    for (size_t i = 0; i < batch.size(); ++i) {
      passes[i] = Cell::Boolean(times.IsIn(i, *range));
      any_in_range |= passes[i].is_true();
    }
  }
  if (!any_in_range) return;
  const Vector kept =
      spec_.filter ? Evaluate(spec_.filter, RowDomain(batch, spec_.context)) : passes;

  // Every row is written and only some are kept, so there is no branch to mispredict.
  size_t count = list_.size();
  list_.resize(count + batch.size());
  RowId* list = list_.data();
  const RowId first = batch[0];
  for (size_t i = 0; i < batch.size(); ++i) {
    list[count] = first + static_cast<RowId>(i);
    count += static_cast<size_t>(kept[i].integer() & passes[i].integer() & 1);
  }
  list_.resize(count);
}

}  // namespace tracepivot
