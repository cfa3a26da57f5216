// Pairs the begins of one file's slices with their ends, in the order of their times.

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/ingest/diagnostics.h"
#include "core/storage/key_index.h"
#include "core/trace/args.h"
#include "core/trace/ordering.h"
#include "core/trace/slice_rows.h"

namespace tracepivot {

inline constexpr DiagnosticKind kUnfinishedSlice{
    "unfinished_slice",
    "Slices that never end have no duration. Each runs to the end of the finished slice that it "
    "began in, or else to the end of the file.",
    Severity::kNote};

struct SliceMarker {
  uint32_t lane = 0;
  int64_t time = 0;
  Cell row;   // Null for an end.
  Cell name;  // A code from Slices::Name(), or null.
  Cell cpu_clock;
  Cell args;  // Of an end.
  uint64_t offset = 0;
};

class SliceMatcher {
 public:
  SliceMatcher(SliceRows& rows, ArgStore& args) : rows_(rows), args_(args) {}

  void Add(const SliceMarker& marker);
  // Completes the rows. Call it once.
  void Match(Diagnostics& diagnostics);

 private:
  static constexpr uint32_t kNone = ~uint32_t{0};

  struct Open {
    RowId marker = 0;
    uint32_t earlier_of_name = kNone;  // A place in `open_`.
    bool is_closed = false;
  };

  // How far PairInOrder() has come on a lane.
  struct Lane {
    int64_t time = INT64_MIN;
    RowId innermost = kNone;  // The latest begin that is open.
    // Its markers came in order of time, and each end was that of the innermost slice.
    bool is_simple = true;
  };

  void PairInOrder(RowBatch markers, std::vector<Lane>& lanes);
  void ListUnsettled(RowBatch markers, const std::vector<Lane>& lanes, std::vector<RowId>& out);
  // Pairs what takes no sorting, and returns the other markers.
  std::vector<RowId> PairSimpleLanes();
  void MatchLane(std::span<const TimedRow> markers, bool is_track);
  void Push(RowId begin);
  std::optional<RowId> Pop(Cell name);
  void MatchLeftovers(bool is_track, Diagnostics& diagnostics);
  void CloseAll(RowBatch markers);
  void AddCpuTimeAndArgs(RowId row, RowId begin, RowId end);

  SliceRows& rows_;
  ArgStore& args_;

  // A row for each marker.
  KeyIndex lane_index_;
  CellColumn lanes_;
  CellColumn times_;
  CellColumn slice_rows_;
  CellColumn names_;
  CellColumn cpu_clocks_;  // This and the next stay empty for as long as they have only nulls.
  CellColumn arg_lists_;
  CellColumn offsets_;

  // Slices are closed afterwards, in the order of their rows, which spares cache misses.
  std::vector<RowId> partners_;  // By marker: the end of a begin, or kNone.

  // For the lane that is being matched.
  std::vector<Open> open_;
  std::vector<RowId> stray_ends_;
  std::vector<uint32_t> latest_of_name_;  // By code, a place in `open_`.
};

}  // namespace tracepivot
