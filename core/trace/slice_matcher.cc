#include "core/trace/slice_matcher.h"

#include <algorithm>
#include <map>
#include <utility>

#include "core/storage/cells_of.h"
#include "core/storage/number.h"

namespace tracepivot {
namespace {

constexpr DiagnosticKind kUnmatchedEnd{"unmatched_end",
                                       "Ends of slices that never began were ignored."};

void AppendUnlessAllNull(CellColumn& column, RowId row, Cell cell) {
  if (column.size() == 0) {
    if (cell.is_null()) return;
    column.Resize(row);
  }
  column.Append(cell);
}

Cell CellOrNull(const CellColumn& column, RowId row) {
  return row < column.size() ? column[row] : Cell::Null();
}

}  // namespace

void SliceMatcher::Add(const SliceMarker& marker) {
  lanes_.Append(lane_index_.Insert(marker.lane));
  times_.Append(marker.time);
  slice_rows_.Append(marker.row);
  if (!marker.name.is_null() && marker.name.code() >= latest_of_name_.size()) {
    latest_of_name_.resize(marker.name.code() + 1, kNone);
  }
  names_.Append(marker.name);
  AppendUnlessAllNull(cpu_clocks_, offsets_.size(), marker.cpu_clock);
  AppendUnlessAllNull(arg_lists_, offsets_.size(), marker.args);
  offsets_.Append(static_cast<int64_t>(marker.offset));
}

// While a begin is open, its entry in `partners_` links to the begin that it lies in. An end's
// entry is its begin, which tells ListUnsettled() that it has one.
[[gnu::noinline]] void SliceMatcher::PairInOrder(RowBatch markers, std::vector<Lane>& lanes) {
  const std::vector<Cell> lane_ids = CellsOf(lanes_, markers);
  const std::vector<Cell> times = CellsOf(times_, markers);
  const std::vector<Cell> rows = CellsOf(slice_rows_, markers);
  const std::vector<Cell> names = CellsOf(names_, markers);
  RowId* const partners = partners_.data();
  RowId marker = markers[0];
  for (size_t i = 0; i < times.size(); ++i, ++marker) {
    Lane& lane = lanes[lane_ids[i].code()];
    lane.is_simple &= std::exchange(lane.time, times[i].integer()) <= times[i].integer();
    const RowId begin = partners[marker] = lane.innermost;
    if (!rows[i].is_null()) {
      lane.innermost = marker;
    } else if (begin != kNone) {
      if (!names[i].is_null()) lane.is_simple &= names[i] == names_[begin];
      lane.innermost = std::exchange(partners[begin], marker);
    }
  }
}

[[gnu::noinline]] void SliceMatcher::ListUnsettled(RowBatch markers, const std::vector<Lane>& lanes,
                                                   std::vector<RowId>& out) {
  RowId marker = markers[0];
  for (const Cell lane : CellsOf(lanes_, markers)) {
    if (!lanes[lane.code()].is_simple) partners_[marker] = kNone;
    if (partners_[marker] == kNone) out.push_back(marker);
    ++marker;
  }
}

std::vector<RowId> SliceMatcher::PairSimpleLanes() {
  const RowBatch markers(0, offsets_.size());
  std::vector<Lane> lanes(lane_index_.size());
  partners_.resize(markers.size());
  for (size_t first = 0; first < markers.size(); first += kBatchSize) {
    PairInOrder(markers.Slice(first, kBatchSize), lanes);
  }
  for (const Lane& lane : lanes) {
    for (RowId open = lane.innermost; open != kNone;) open = std::exchange(partners_[open], kNone);
  }
  std::vector<RowId> unsettled;
  for (size_t first = 0; first < markers.size(); first += kBatchSize) {
    ListUnsettled(markers.Slice(first, kBatchSize), lanes, unsettled);
  }
  return unsettled;
}

void SliceMatcher::Match(Diagnostics& diagnostics) {
  const std::vector<RowId> unsettled = PairSimpleLanes();
  RowGroups by_lane(static_cast<RowId>(unsettled.size()), lane_index_.size(),
                    [&](RowId index) { return lanes_[unsettled[index]].code(); });
  std::vector<TimedRow> sorted;
  for (uint32_t lane = 0; lane < by_lane.size(); ++lane) {
    if (by_lane[lane].empty()) continue;
    for (RowId& index : by_lane[lane]) index = unsettled[index];
    SortByTime(by_lane[lane], times_, sorted);
    const bool is_track = IsTrackLane(static_cast<uint32_t>(lane_index_[lane]));
    MatchLane(sorted, is_track);
    MatchLeftovers(is_track, diagnostics);
  }
  const RowBatch markers(0, offsets_.size());
  for (size_t first = 0; first < markers.size(); first += kBatchSize) {
    CloseAll(markers.Slice(first, kBatchSize));
  }
}

[[gnu::noinline]] void SliceMatcher::CloseAll(RowBatch markers) {
  const std::vector<Cell> times = CellsOf(times_, markers);
  const std::vector<Cell> rows = CellsOf(slice_rows_, markers);
  const bool has_more = cpu_clocks_.size() > 0 || arg_lists_.size() > 0;
  RowId marker = markers[0];
  for (size_t i = 0; i < rows.size(); ++i, ++marker) {
    const RowId end = partners_[marker];
    if (rows[i].is_null() || end == kNone) continue;
    rows_.duration.Set(rows[i].code(), Cell::Integer(times_[end].integer() - times[i].integer()));
    if (has_more) AddCpuTimeAndArgs(rows[i].code(), marker, end);
  }
}

void SliceMatcher::MatchLane(std::span<const TimedRow> markers, bool is_track) {
  for (const TimedRow& marker : markers) {
    if (!slice_rows_[marker.row].is_null()) {
      Push(marker.row);
      continue;
    }
    std::optional<RowId> begin = Pop(names_[marker.row]);
    // Some tracers name a thread's end differently from its begin, as in "load done".
    if (!begin && !is_track) begin = Pop(Cell::Null());
    if (begin) {
      partners_[*begin] = marker.row;
    } else {
      stray_ends_.push_back(marker.row);
    }
  }
}

void SliceMatcher::Push(RowId begin) {
  const auto place = static_cast<uint32_t>(open_.size());
  const Cell name = names_[begin];
  open_.push_back(
      {begin, name.is_null() ? kNone : std::exchange(latest_of_name_[name.code()], place)});
}

std::optional<RowId> SliceMatcher::Pop(Cell name) {
  if (open_.empty()) return std::nullopt;
  const size_t place = name.is_null() ? open_.size() - 1 : latest_of_name_[name.code()];
  if (place == kNone) return std::nullopt;
  const RowId begin = open_[place].marker;
  if (const Cell own_name = names_[begin]; !own_name.is_null()) {
    latest_of_name_[own_name.code()] = open_[place].earlier_of_name;
  }
  open_[place].is_closed = true;
  while (!open_.empty() && open_.back().is_closed) open_.pop_back();
  return begin;
}

// An async slice of no length may have its end listed first, and sorting cannot mend that.
void SliceMatcher::MatchLeftovers(bool is_track, Diagnostics& diagnostics) {
  const auto key_of = [this](RowId marker) {
    return std::pair(times_[marker].integer(), names_[marker].integer());
  };
  const auto count = [&](const DiagnosticKind& kind, RowId marker) {
    diagnostics.Count(kind, static_cast<uint64_t>(offsets_[marker].integer()));
  };
  std::multimap<std::pair<int64_t, int64_t>, RowId> ends;
  for (const RowId end : stray_ends_) ends.emplace(key_of(end), end);
  stray_ends_.clear();

  while (const std::optional<RowId> begin = Pop(Cell::Null())) {
    if (const auto end = ends.find(key_of(*begin)); is_track && end != ends.end()) {
      partners_[*begin] = end->second;
      ends.erase(end);
    } else {
      count(kUnfinishedSlice, *begin);
    }
  }
  for (const auto& [key, end] : ends) count(kUnmatchedEnd, end);
}

void SliceMatcher::AddCpuTimeAndArgs(RowId row, RowId begin, RowId end) {
  if (const Cell clock = CellOrNull(cpu_clocks_, end); !clock.is_null()) {
    const Number used = Number(clock, false) - Number(CellOrNull(cpu_clocks_, begin), false);
    if (used >= 0) rows_.cpu_time.Set(row, used.ToIntegerCell());
  }
  if (const Cell more = CellOrNull(arg_lists_, end); !more.is_null()) {
    rows_.args.Set(row, args_.Merge(rows_.args[row], more));
  }
}

}  // namespace tracepivot
