#include "core/query/pivot/row_selection.h"

#include <numeric>

namespace tracepivot {

RowTimes::RowTimes(const Table& table, RowBatch rows)
    : starts_(rows.size()), durations_(rows.size()) {
  table.roles().start->Read({}, rows, starts_.data());
  if (table.roles().duration) table.roles().duration->Read({}, rows, durations_.data());
}

Steps RowSelection::Compute(Tuning tuning) {
  const RowBatch all(0, spec_.table->row_count());
  is_everything_ = true;
  if (!spec_.filter && !spec_.context.read.range) co_return Status();
  std::vector<RowId> passed(tuning.batch_size);
  for (size_t first = 0; first < all.size(); first += tuning.batch_size) {
    const RowBatch batch = all.Slice(first, tuning.batch_size);
    const size_t count = SelectFrom(batch, passed.data());
    if (is_everything_ && count < batch.size()) {
      is_everything_ = false;
      list_.reserve(all.size());
      list_.resize(first);
      std::iota(list_.begin(), list_.end(), 0);
    }
    if (!is_everything_) list_.insert(list_.end(), passed.data(), passed.data() + count);
    co_yield kPause;
  }
  if (list_.size() < list_.capacity() / 2) list_.shrink_to_fit();
  co_return Status();
}

size_t RowSelection::SelectFrom(RowBatch batch, RowId* out) const {
  // Every row is written and only some are kept, so there is no branch to mispredict.
  const RowId first = batch[0];
  size_t count = 0;
  if (const std::optional<TimeRange> range = spec_.context.read.range) {
    const RowTimes times(*spec_.table, batch);
    for (RowId i = 0; i < batch.size(); ++i) {
      out[count] = first + i;
      count += times.IsIn(i, *range) ? 1 : 0;
    }
    if (count == 0 || !spec_.filter) return count;
    if (count < batch.size()) batch = RowBatch(std::span(out, count));
  }
  const Vector passes = Evaluate(spec_.filter, RowDomain(batch, spec_.context));
  const Cell* cells = passes.data();
  if (batch.is_run()) std::iota(out, out + batch.size(), first);
  count = 0;
  for (size_t i = 0; i < batch.size(); ++i) {
    out[count] = out[i];
    count += cells[i].code() & 1;
  }
  return count;
}

}  // namespace tracepivot
