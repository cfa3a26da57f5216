#include "core/query/pivot/row_times.h"

#include <bit>

#include "core/storage/cell_pair.h"

namespace tracepivot {

[[gnu::noinline]] uint32_t RowTimes::OutsideOf(TimeRange range, size_t first) const {
  if (const size_t left = starts_.size() - first; left < kBlock) return (1U << left) - 1;
  const Cell* starts = starts_.data() + first;
  const Cell* durations = durations_.data() + first;
  const int64_t earliest = std::max(range.start, -INT64_MAX);  // Null is before it.
  const int64_t end = range.end;
  IntegerPair bits{};
#pragma unroll
  for (uint32_t i = kBlock; i > 0; i -= 2) {
    const CellPair pair = LoadPair(starts + i - 2);
    const auto start = std::bit_cast<IntegerPair>(pair);
    // A difference that wraps is negative, which only makes the row count as outside.
    const auto room = std::bit_cast<IntegerPair>(static_cast<uint64_t>(end) - pair);
    const auto duration = std::bit_cast<IntegerPair>(LoadPair(durations + i - 2));
    // All ones is -1, so subtracting it sets the lowest bit.
    bits = (bits << 2) - ((start < earliest) | (start >= end) | (duration > room));
  }
  return static_cast<uint32_t>(bits[0] | (bits[1] << 1));
}

Vector ReadRole(const ProjectionPtr& role, RowBatch rows) {
  if (!role) return {rows.size(), false};
  Vector values = Vector::Unfilled(rows.size(), false);
  role->Read({}, rows, values.data());
  return values;
}

RowTimes::RowTimes(const Table& table, RowBatch rows)
    : starts_(ReadRole(table.roles().start, rows)),
      durations_(ReadRole(table.roles().duration, rows)) {}

bool RowTimes::AreAllWhollyIn(TimeRange range) const {
  size_t i = 0;
  for (; i + kBlock <= starts_.size(); i += kBlock) {
    if (OutsideOf(range, i) != 0) return false;
  }
  while (i < starts_.size() && IsWhollyIn(i, range)) ++i;
  return i == starts_.size();
}

}  // namespace tracepivot
