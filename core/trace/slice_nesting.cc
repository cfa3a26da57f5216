#include "core/trace/slice_nesting.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/trace/ordering_in_steps.h"

namespace tracepivot {
namespace {

constexpr std::string_view kUnnamed = "(unnamed)";

// One batch of a counting sort. `next` counts each lane's rows, or says where its next one goes.
[[gnu::noinline]] void PlaceInLanes(const CellColumn& lanes, RowBatch batch, RowId* next,
                                    RowId* out) {
  std::vector<Cell> cells(batch.size());
  lanes.Read(batch, cells.data());
  const RowId first = batch[0];
  for (RowId i = 0; i < cells.size(); ++i) {
    const RowId place = next[cells[i].code()]++;
    if (out != nullptr) out[place] = first + i;
  }
}

}  // namespace

// Takes one lane's slices in order of time, and works out their links and self times.
class SliceNesting::Sweep {
 public:
  Sweep(const SliceRows& rows, Links* links, Cell* self_times)
      : rows_(rows), links_(links), self_times_(self_times) {}

  [[gnu::noinline]] void Add(std::span<const TimedRow> slices) {
    if (open_.size() <= depth_ + slices.size()) open_.resize(depth_ + slices.size() + 1);
    Open* top = &open_[depth_];
    for (const TimedRow& slice : slices) {
      const auto [start, end, row] = slice;
      // What this one outlasts is done with: it starts later, so it holds all that they still
      // could.
      for (; top->end < end; --top) Close(*top);
      const RowId previous_sibling = std::exchange(top->links.last_child, row);
      if (start == end && rows_.is_instant(row)) {
        links_[row].previous_sibling = previous_sibling;
        continue;
      }
      top->covered += end - std::max(start, top->covered_until);
      top->covered_until = end;
      *++top = {row, {kNoRow, previous_sibling}, start, end, start, 0};
    }
    depth_ = static_cast<size_t>(top - open_.data());
  }

  void EndLane() {
    for (; depth_ > 0; --depth_) Close(open_[depth_]);
    open_[0] = {};
  }

 private:
  struct Open {
    RowId row = kNoRow;
    Links links;
    int64_t start = 0;
    int64_t end = INT64_MAX;
    int64_t covered_until = INT64_MIN;  // By its children so far.
    int64_t covered = 0;
  };

  void Close(const Open& slice) {
    self_times_[slice.row] = Cell::Integer(slice.end - slice.start - slice.covered);
    links_[slice.row] = slice.links;
  }

  const SliceRows& rows_;
  Links* links_;
  Cell* self_times_;
  // The first stands for the lane, and is never closed.
  std::vector<Open> open_ = std::vector<Open>(1);
  size_t depth_ = 0;
};

RowGroups SliceNesting::GroupByLane() const {
  // RowGroups asks for the rows in order.
  std::vector<Cell> lanes(kBatchSize);
  const RowBatch all(0, rows_.size());
  return {rows_.size(), rows_.lane_count, [&](RowId row) {
            if (row % kBatchSize == 0) rows_.lane.Read(all.Slice(row, kBatchSize), lanes.data());
            return lanes[row % kBatchSize].code();
          }};
}

[[gnu::noinline]] void SliceNesting::ReadTimes(std::span<const RowId> rows, TimedRow* out) const {
  std::vector<Cell> starts(std::min(rows.size(), kBatchSize));
  std::vector<Cell> durations(starts.size());
  for (size_t first = 0; first < rows.size(); first += kBatchSize) {
    const RowBatch batch = RowBatch(rows).Slice(first, kBatchSize);
    rows_.start.Read(batch, starts.data());
    rows_.duration.Read(batch, durations.data());
    for (size_t i = 0; i < batch.size(); ++i) {
      const int64_t start = starts[i].integer();
      const int64_t end = durations[i].is_null() ? End(batch[i]) : start + durations[i].integer();
      out[first + i] = {start, end, batch[i]};
    }
  }
}

void SliceNesting::Sort(std::span<const RowId> rows, std::vector<TimedRow>& sorted) const {
  sorted.resize(rows.size());
  ReadTimes(rows, sorted.data());
  SortByTime(sorted);
}

Steps SliceNesting::ListByLane(std::vector<RowId>& rows, std::vector<RowId>& ends) const {
  const RowBatch all(0, rows_.size());
  rows.resize(all.size());
  ends.assign(rows_.lane_count, 0);
  for (const bool places : {false, true}) {
    if (places) std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), RowId{0});
    for (size_t first = 0; first < all.size(); first += kBatchSize) {
      PlaceInLanes(rows_.lane, all.Slice(first, kBatchSize), ends.data(),
                   places ? rows.data() : nullptr);
      co_yield kPause;
    }
  }
  co_return Status();
}

Steps SliceNesting::NestInSteps() {
  std::vector<Links> links;
  std::vector<Cell> self_times;
  links.reserve(rows_.size());
  self_times.reserve(rows_.size());
  while (links.size() < rows_.size()) {
    links.resize(std::min<size_t>(rows_.size(), links.size() + kRowsInSortStep));
    self_times.resize(links.size());
    co_yield kPause;
  }
  std::vector<RowId> rows;
  std::vector<RowId> ends;
  co_await ListByLane(rows, ends);

  std::vector<TimedRow> sorted;
  Sweep sweep(rows_, links.data(), self_times.data());
  for (RowId begin = 0; const RowId end : ends) {
    const size_t count = end - begin;
    sorted.clear();
    sorted.reserve(count);
    for (size_t first = 0; first < count; first = sorted.size()) {
      if (first > 0) co_yield kPause;
      sorted.resize(std::min(count, first + kRowsInSortStep));
      ReadTimes(std::span(rows).subspan(begin + first, sorted.size() - first), &sorted[first]);
    }
    if (count <= kRowsInSortStep) {
      SortByTime(sorted);
    } else {
      co_await SortByTimeInSteps(sorted);
    }
    for (size_t first = 0; first < count; first += kBatchSize) {
      if (first > 0) co_yield kPause;
      sweep.Add(std::span(sorted).subspan(first, std::min(kBatchSize, count - first)));
    }
    sweep.EndLane();
    if (std::exchange(begin, end) / kBatchSize != end / kBatchSize) co_yield kPause;
  }
  self_times_ = std::move(self_times);
  links_ = std::move(links);
  co_return Status();
}

Steps SliceNesting::Prepare() {
  while (links_.size() < rows_.size()) {
    if (!nesting_.is_running()) nesting_.Start(NestInSteps());
    nesting_.Advance();
    co_yield kPause;
  }
  co_return Status();
}

void SliceNesting::Nest() { TP_CHECK(Prepare().RunToEnd()); }

void SliceNesting::FindParents() {
  if (links_.empty()) Nest();
  parents_.assign(rows_.size(), kNoRow);
  for (RowId row = 0; row < rows_.size(); ++row) {
    for (RowId child = links_[row].last_child; child != kNoRow;
         child = links_[child].previous_sibling) {
      parents_[child] = row;
    }
  }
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
    const Cell name = titles_.TitleOr(row, rows_.name[row]);
    return stacks_.Child(parent, name.is_null() ? names_.Intern(kUnnamed) : name.code());
  });
}

void SliceNesting::ReadSelfTimes(RowBatch rows, Cell* out) {
  if (links_.empty()) Nest();
  const Cell* self_times = self_times_.data();
  if (rows.is_run() && rows.size() > 0) {
    std::copy_n(self_times + rows[0], rows.size(), out);
    return;
  }
#pragma unroll 4
  for (const RowId row : rows.list()) *out++ = self_times[row];
}

int64_t SliceNesting::SelfTimeWithin(RowId row, int64_t from, int64_t to) {
  if (links_.empty()) Nest();
  const int64_t start = rows_.start[row].integer();
  const TimeRange range{start + from, start + to};
  const std::optional<int64_t> covered = CoveredByFewChildren(row, range);
  return (to - from) - (covered ? *covered : CoveredByManyChildren(row, range));
}

std::optional<int64_t> SliceNesting::CoveredByFewChildren(RowId row, TimeRange range) const {
  int64_t covered = 0;
  RowId child = links_[row].last_child;
  for (int count = 0; child != kNoRow; ++count, child = links_[child].previous_sibling) {
    if (count == kFewChildren) return std::nullopt;
    const int64_t start = rows_.start[child].integer();
    if (start >= range.end) continue;
    covered += range.Overlap(start, End(child));
    if (start <= range.start) break;
    range.end = start;
  }
  return covered;
}

int64_t SliceNesting::CoveredByManyChildren(RowId row, TimeRange range) {
  const std::span<const Child> children = ChildrenOf(row);
  const auto covered_before = [&children](int64_t time) -> int64_t {
    const auto next = std::ranges::partition_point(
        children, [time](const Child& child) { return child.time.start < time; });
    if (next == children.begin()) return 0;
    // No sibling contains another, so the one that starts last also ends last.
    const Child& last = *std::prev(next);
    return last.covered - std::max<int64_t>(last.time.end - time, 0);
  };
  return covered_before(range.end) - covered_before(range.start);
}

std::span<const SliceNesting::Child> SliceNesting::ChildrenOf(RowId row) {
  if (const auto known = children_.find(row); known != children_.end()) return known->second;
  std::vector<Child> children;
  for (RowId child = links_[row].last_child; child != kNoRow;
       child = links_[child].previous_sibling) {
    const TimeRange time{rows_.start[child].integer(), End(child)};
    if (time.start < time.end) children.push_back({time});
  }
  std::ranges::reverse(children);
  Child before{{0, INT64_MIN}};
  for (Child& child : children) {
    child.covered = before.covered + child.time.end - std::max(child.time.start, before.time.end);
    before = child;
  }
  return children_[row] = std::move(children);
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
