#include "core/trace/ordering.h"

#include <algorithm>

namespace tracepivot {
namespace {

// A tracer that writes slices as they end displaces each by the number of its descendants, which
// averages the depth. Past this many moves for each row, insertion is the slower way.
constexpr uint64_t kMovesPerRow = 24;

struct Earlier {
  bool operator()(const TimedRow& a, const TimedRow& b) const {
    if (a.start != b.start) return a.start < b.start;
    return a.end != b.end ? a.end > b.end : a.row < b.row;
  }
};

}  // namespace

void SortByTime(std::span<TimedRow> rows) {
  const Earlier earlier;
  uint64_t moves = 0;
  for (size_t next = 1; next < rows.size(); ++next) {
    const TimedRow item = rows[next];
    size_t place = next;
    for (; place > 0 && earlier(item, rows[place - 1]); --place) rows[place] = rows[place - 1];
    rows[place] = item;
    moves += next - place;
    if (moves > kMovesPerRow * (next + 1024)) return std::sort(rows.begin(), rows.end(), earlier);
  }
}

void SortByTime(std::span<RowId> rows, const CellColumn& times, std::vector<TimedRow>& scratch) {
  scratch.clear();
  scratch.reserve(rows.size());
  for (const RowId row : rows) scratch.push_back({.start = times[row].integer(), .row = row});
  SortByTime(scratch);
  std::ranges::transform(scratch, rows.begin(), &TimedRow::row);
}

}  // namespace tracepivot
