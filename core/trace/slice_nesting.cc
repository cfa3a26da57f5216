#include "core/trace/slice_nesting.h"

#include <algorithm>
#include <utility>

namespace tracepivot {
namespace {

constexpr std::string_view kUnnamed = "(unnamed)";

struct OpenSlice {
  RowId row = 0;
  int64_t end = 0;
  int64_t covered_until = 0;  // By its children so far.
};

}  // namespace

RowGroups SliceNesting::GroupByLane() const {
  uint32_t lane_count = 0;
  for (RowId row = 0; row < rows_.size(); ++row) {
    lane_count = std::max(lane_count, rows_.lane[row].code() + 1);
  }
  return {rows_.size(), lane_count, [this](RowId row) { return rows_.lane[row].code(); }};
}

void SliceNesting::Sort(std::span<const RowId> rows, std::vector<TimedRow>& sorted) const {
  sorted.clear();
  sorted.reserve(rows.size());
  for (const RowId row : rows) sorted.push_back({rows_.start[row].integer(), End(row), row});
  SortByTime(sorted);
}

void SliceNesting::Nest() {
  std::vector<RowId> parents(rows_.size(), kNoRow);
  self_times_.assign(rows_.size(), Cell::Null());
  RowGroups lanes = GroupByLane();
  std::vector<TimedRow> sorted;
  std::vector<OpenSlice> open;
  for (uint32_t lane = 0; lane < lanes.size(); ++lane) {
    Sort(lanes[lane], sorted);
    open.clear();
    for (const auto& [start, end, row] : sorted) {
      // What this one outlasts is done with: it starts later, so it holds all that they still
      // could.
      while (!open.empty() && open.back().end < end) open.pop_back();
      if (!open.empty()) parents[row] = open.back().row;
      if (start == end && rows_.is_instant(row)) continue;
      if (!open.empty()) {
        OpenSlice& parent = open.back();
        const int64_t covered = end - std::max(start, parent.covered_until);
        self_times_[parent.row] = Cell::Integer(self_times_[parent.row].integer() - covered);
        parent.covered_until = end;
      }
      self_times_[row] = Cell::Integer(end - start);
      open.push_back({row, end, start});
    }
  }
  parents_ = std::move(parents);
}

template <typename Extend>
std::vector<uint32_t> SliceNesting::Inherit(Extend extend) {
  constexpr uint32_t kUnknown = ~uint32_t{0};
  std::vector<uint32_t> values(rows_.size(), kUnknown);
  std::vector<RowId> waiting;
  for (RowId row = 0; row < rows_.size(); ++row) {
    RowId known = row;
    for (; known != kNoRow && values[known] == kUnknown; known = Parent(known)) {
      waiting.push_back(known);
    }
    uint32_t value = known == kNoRow ? 0 : values[known];
    for (; !waiting.empty(); waiting.pop_back()) {
      value = values[waiting.back()] = extend(value, waiting.back());
    }
  }
  return values;
}

void SliceNesting::FindDepths() {
  const std::vector<uint32_t> levels = Inherit([](uint32_t level, RowId) { return level + 1; });
  for (RowId row = depths_.size(); row < rows_.size(); ++row) depths_.Append(levels[row] - 1);
}

void SliceNesting::FindStacks() {
  stack_nodes_ = Inherit([this](PathId parent, RowId row) {
    const Cell name = rows_.name[row];
    return stacks_.Child(parent, name.is_null() ? names_.Intern(kUnnamed) : name.code());
  });
}

Cell SliceNesting::ClippedSelfTime(RowId row, TimeRange range) {
  const Cell whole = self_times_[row];
  if (whole.is_null()) return whole;
  const int64_t raw_start = rows_.start[row].integer();
  const int64_t duration = End(row) - raw_start;
  const int64_t start = ClockOf(row).Relative(raw_start);
  const int64_t inside = range.Overlap(start, EndOf(start, duration));
  if (inside == duration) return whole;
  if (inside == 0 || whole.integer() == duration) return Cell::Integer(inside);

  if (!children_) IndexChildren();
  const int64_t from = raw_start + (std::max(range.start, start) - start);
  return Cell::Integer(inside - (CoveredBefore(row, from + inside) - CoveredBefore(row, from)));
}

void SliceNesting::IndexChildren() {
  RowGroups by_parent(rows_.size(), rows_.size(), [this](RowId row) {
    return End(row) > rows_.start[row].integer() ? parents_[row] : kNoRow;
  });
  std::vector<int64_t> covered;
  covered.reserve(by_parent.first(by_parent.size()));
  std::vector<TimedRow> sorted;
  for (RowId parent = 0; parent < by_parent.size(); ++parent) {
    SortByTime(by_parent[parent], rows_.start, sorted);
    int64_t total = 0;
    int64_t covered_until = INT64_MIN;
    for (const TimedRow& child : sorted) {
      const int64_t end = End(child.row);
      total += end - std::max(child.start, std::exchange(covered_until, end));
      covered.push_back(total);
    }
  }
  children_ = {std::move(by_parent), std::move(covered)};
}

int64_t SliceNesting::CoveredBefore(RowId row, int64_t time) {
  const std::span<const RowId> children = children_->by_parent[row];
  const auto next = std::ranges::partition_point(
      children, [&](RowId child) { return rows_.start[child].integer() < time; });
  if (next == children.begin()) return 0;
  // No sibling contains another, so the one that starts last also ends last.
  const auto last = static_cast<size_t>(next - children.begin()) - 1;
  return children_->covered[children_->by_parent.first(row) + last] -
         std::max<int64_t>(End(children[last]) - time, 0);
}

std::vector<RowId> SliceNesting::Innermost(std::span<const TimedRow> moments) const {
  std::vector<RowId> found(moments.size(), kNoRow);
  RowGroups lanes = GroupByLane();
  RowGroups wanted(static_cast<RowId>(moments.size()), lanes.size(),
                   [&](RowId index) { return moments[index].row; });
  std::vector<TimedRow> slices;
  std::vector<TimedRow> times;
  std::vector<TimedRow> open;
  for (uint32_t lane = 0; lane < lanes.size(); ++lane) {
    times.clear();
    for (const RowId index : wanted[lane]) times.push_back({moments[index].start, 0, index});
    if (times.empty()) continue;
    SortByTime(times);
    Sort(lanes[lane], slices);
    open.clear();
    auto next = slices.begin();
    for (const TimedRow& moment : times) {
      for (; next != slices.end() && next->start <= moment.start; ++next) {
        if (!rows_.is_instant(next->row)) open.push_back(*next);
      }
      while (!open.empty() && open.back().end < moment.start) open.pop_back();
      if (!open.empty()) found[moment.row] = open.back().row;
    }
  }
  return found;
}

}  // namespace tracepivot
