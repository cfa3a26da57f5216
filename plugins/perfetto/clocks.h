// Puts the timestamps of every clock on the trace's own, by the snapshots seen so far.

#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/ingest/source_file.h"
#include "plugins/perfetto/sequence.h"

namespace tracepivot::perfetto {

inline constexpr uint32_t kRealtimeClock = 1;
inline constexpr uint32_t kMonotonicClock = 3;
inline constexpr uint32_t kMonotonicCoarseClock = 4;
inline constexpr uint32_t kMonotonicRawClock = 5;
inline constexpr uint32_t kBootClock = 6;

class Clocks {
 public:
  explicit Clocks(SourceFile& file) : file_(file) {}

  void ReadSnapshot(const ProtoField& message, Sequence& sequence);

  // For a clock that all sequences share. 0 is the trace's own.
  int64_t Convert(uint32_t clock_id, uint64_t nanos);
  // For any clock. It advances an incremental one, so call it once for each packet. Nothing if the
  // clock is the sequence's own and has had no snapshot.
  std::optional<int64_t> Advance(Sequence& sequence, uint32_t clock_id, uint64_t timestamp) {
    if (clock_id == 0 && units_.empty()) return static_cast<int64_t>(timestamp);
    const std::optional<int64_t> time = AdvanceAny(sequence, clock_id, timestamp);
    return time ? std::optional(*time) : std::nullopt;  // In parts, which keeps it in registers.
  }

 private:
  struct Reading {
    uint64_t nanos = 0;
    uint64_t to_trace = 0;  // Wraps.
  };

  std::optional<int64_t> AdvanceAny(Sequence& sequence, uint32_t clock_id, uint64_t timestamp);

  SourceFile& file_;
  uint32_t trace_clock_ = kBootClock;
  bool has_snapshots_ = false;
  IdMap<uint32_t, std::vector<Reading>> readings_;  // By clock, earliest first.
  IdMap<uint32_t, uint64_t> units_;  // In nanoseconds, of the clocks that count in others.
};

}  // namespace tracepivot::perfetto
