// The storage behind the `slices` table, with a row for each slice in the order of the files.

#pragma once

#include <array>
#include <cstdint>

#include "core/storage/cell_column.h"

namespace tracepivot {

enum class SliceKind : uint8_t { kSync, kAsync, kInstant };

// A lane is a thread or a track. One numbering serves both.
constexpr uint32_t ThreadLane(uint32_t thread) { return thread * 2; }
constexpr uint32_t TrackLane(uint32_t track) { return (track * 2) + 1; }
constexpr bool IsTrackLane(uint32_t lane) { return lane % 2 == 1; }
constexpr uint32_t OwnerOfLane(uint32_t lane) { return lane / 2; }

struct SliceRows {
  CellColumn thread;
  CellColumn lane;
  CellColumn name;
  CellColumn category;
  CellColumn start;     // Raw.
  CellColumn duration;  // Null for instants and unfinished slices.
  CellColumn cpu_time;
  CellColumn args;
  CellColumn kind;  // Appended last.

  uint32_t lane_count = 0;
  std::array<bool, 3> has_kind{};  // By SliceKind.
  bool has_cpu_time = false;

  [[nodiscard]] RowId size() const { return kind.size(); }
  [[nodiscard]] bool is_instant(RowId row) const {
    return static_cast<SliceKind>(kind[row].code()) == SliceKind::kInstant;
  }
};

}  // namespace tracepivot
