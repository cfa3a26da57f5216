#include "core/query/pivot/row_selection.h"

#include <algorithm>
#include <numeric>

#include "core/query/regions/meeting_rows.h"
#include "core/query/regions/regions.h"

namespace tracepivot {

bool SelectionSpec::HasRegionsOf(const SelectionSpec& other) const {
  return table == other.table &&
         (during && other.during ? *during == *other.during : during == other.during);
}

Steps RowSelection::FindRegions(Tuning tuning) {
  if (!regions_) {
    const auto fresh = std::make_shared<Regions>(spec_.during, *spec_.table);
    co_await fresh->Compute(tuning);
    regions_ = fresh;
  }
  context_.regions = &regions_->cover();
  context_.range_length = context_.regions->Length(0, context_.read.range.value_or(kAllTime));
  co_return Status();
}

Steps RowSelection::Compute(Tuning tuning) {
  const RowBatch all(0, spec_.table->row_count());
  const std::optional<TimeRange> range = spec_.context.read.range;
  context_ = spec_.context;
  if (spec_.during) co_await FindRegions(tuning);
  if (!spec_.filter && !range && !regions_) co_return Status();
  std::vector<RowId> room(tuning.batch_size);
  RowSet passing(spec_.table->row_count());
  for (size_t first = 0; first < all.size(); first += tuning.batch_size) {
    const RowBatch batch = all.Slice(first, tuning.batch_size);
    RowBatch passed = batch;
    if (regions_) {
      passed = SelectInRegions(batch, room.data());
    } else if (range) {
      passed = SelectInRange(batch, *range, room.data());
    }
    if (spec_.filter && passed.size() > 0) {
      AddThoseThatPass(passed, room.data(), passing);
    } else {
      passing.Add(passed);
    }
    co_yield kPause;
  }
  if (passing.size() < all.size()) set_ = std::move(passing);
  co_return Status();
}

RowBatch RowSelection::NextRows(size_t& next, size_t most_rows, std::vector<RowId>& room) const {
  if (!set_) {
    const RowBatch rows = RowBatch(0, row_count()).Slice(next, most_rows);
    next += rows.size();
    return rows;
  }
  room.resize(std::min(most_rows, row_count()));
  const size_t count = set_->List(next, room);
  return RowBatch::Ascending(std::span(room).first(count)).Slice(0, count);
}

RowBatch RowSelection::rows() const {
  if (!set_) return {0, row_count()};
  if (list_.size() < row_count()) {
    list_.resize(row_count());
    size_t next = 0;
    for (size_t done = 0; done < list_.size();) {
      done += set_->List(next,
                         std::span(list_).subspan(done, std::min(kBatchSize, list_.size() - done)));
    }
  }
  return RowBatch::Ascending(list_);
}

RowBatch RowSelection::SelectInRange(RowBatch batch, TimeRange range, RowId* room) {
  const RowTimes times(*spec_.table, batch);
  if (times.AreAllWhollyIn(range)) return batch;
  size_t count = 0;
  for (size_t i = 0; i < batch.size(); ++i) {
    if (!times.IsIn(i, range)) continue;
    room[count++] = batch[i];
    if (!times.IsWhollyIn(i, range)) cut_rows_.push_back(batch[i]);
  }
  return count == batch.size() ? batch : RowBatch(std::span(room, count));
}

RowBatch RowSelection::SelectInRegions(RowBatch batch, RowId* room) {
  const size_t count = SelectMeeting(context_, batch, room, cut_rows_, cut_lengths_);
  return count == batch.size() ? batch : RowBatch(std::span(room, count));
}

void RowSelection::AddThoseThatPass(RowBatch batch, RowId* room, RowSet& passing) const {
  const Vector passes = Evaluate(spec_.filter, RowDomain(batch, ContextFor(batch)));
  const Cell* cells = passes.data();
  if (batch.is_run()) return passing.AddWhere(batch, cells);
  // Every row is written and only some are kept, so there is no branch to mispredict.
  size_t count = 0;
#pragma unroll 4
  for (size_t i = 0; i < batch.size(); ++i) {
    room[count] = room[i];
    count += cells[i].code() & 1;
  }
  passing.Add(RowBatch(std::span(room, count)));
}

RowContext RowSelection::ContextFor(RowBatch rows) const {
  const std::span cut(std::ranges::lower_bound(cut_rows_, rows[0]),
                      std::ranges::upper_bound(cut_rows_, rows[rows.size() - 1]));
  if (cut.empty()) return {{}, context_.range_length};
  RowContext context = context_;
  context.cut_rows = cut;
  if (regions_) context.cut_lengths = cut_lengths_.data() + (cut.data() - cut_rows_.data());
  return context;
}

}  // namespace tracepivot
