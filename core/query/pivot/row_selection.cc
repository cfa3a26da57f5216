#include "core/query/pivot/row_selection.h"

#include <bit>
#include <numeric>

#include "core/storage/cell_pair.h"

namespace tracepivot {
namespace {

Vector ReadRole(const ProjectionPtr& role, RowBatch rows) {
  if (!role) return {rows.size(), false};
  Vector values = Vector::Unfilled(rows.size(), false);
  role->Read({}, rows, values.data());
  return values;
}

}  // namespace

RowTimes::RowTimes(const Table& table, RowBatch rows)
    : starts_(ReadRole(table.roles().start, rows)),
      durations_(ReadRole(table.roles().duration, rows)) {}

bool RowTimes::AreAllWhollyIn(TimeRange range) const {
  const size_t size = starts_.size();
  if (size % 2 == 1 && !IsWhollyIn(size - 1, range)) return false;
  const int64_t earliest = std::max(range.start, -INT64_MAX);
  IntegerPair outside{};
  for (size_t i = 0; i + 1 < size; i += 2) {
    const CellPair bits = LoadPair(starts_.data() + i);
    const auto starts = std::bit_cast<IntegerPair>(bits);
    const auto room = std::bit_cast<IntegerPair>(static_cast<uint64_t>(range.end) - bits);
    const auto durations = std::bit_cast<IntegerPair>(LoadPair(durations_.data() + i));
    outside |= (starts < earliest) | (starts >= range.end) | (durations > room);
  }
  return (outside[0] | outside[1]) == 0;
}

Steps RowSelection::Compute(Tuning tuning) {
  const RowBatch all(0, spec_.table->row_count());
  const std::optional<TimeRange> range = spec_.context.read.range;
  is_everything_ = true;
  if (!spec_.filter && !range) co_return Status();
  std::vector<RowId> room(tuning.batch_size);
  for (size_t first = 0; first < all.size(); first += tuning.batch_size) {
    const RowBatch batch = all.Slice(first, tuning.batch_size);
    RowBatch passed = range ? SelectInRange(batch, *range, room.data()) : batch;
    if (spec_.filter && passed.size() > 0) passed = SelectByFilter(passed, room.data());
    if (is_everything_ && passed.size() < batch.size()) {
      is_everything_ = false;
      list_.reserve(all.size());
      list_.resize(first);
      std::iota(list_.begin(), list_.end(), 0);
    }
    if (!is_everything_) {
      if (passed.is_run()) std::iota(room.begin(), room.end(), batch[0]);
      list_.insert(list_.end(), room.data(), room.data() + passed.size());
    }
    co_yield kPause;
  }
  if (list_.size() < list_.capacity() / 2) list_.shrink_to_fit();
  co_return Status();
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

RowBatch RowSelection::SelectByFilter(RowBatch batch, RowId* room) const {
  const Vector passes = Evaluate(spec_.filter, RowDomain(batch, ContextFor(batch)));
  const Cell* cells = passes.data();
  if (batch.is_run()) std::iota(room, room + batch.size(), batch[0]);
  // Every row is written and only some are kept, so there is no branch to mispredict.
  size_t count = 0;
#pragma unroll 4
  for (size_t i = 0; i < batch.size(); ++i) {
    room[count] = room[i];
    count += cells[i].code() & 1;
  }
  return count == batch.size() ? batch : RowBatch(std::span(room, count));
}

RowContext RowSelection::ContextFor(RowBatch rows) const {
  const auto next_cut = std::ranges::lower_bound(cut_rows_, rows[0]);
  const bool has_cut = next_cut != cut_rows_.end() && *next_cut <= rows[rows.size() - 1];
  return has_cut ? spec_.context : RowContext{{}, spec_.context.range_length};
}

}  // namespace tracepivot
