// The tracks that events name by uuid, and the threads, processes and counters behind them.

#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "plugins/perfetto/trace_output.h"

namespace tracepivot::perfetto {

struct Track {
  uint32_t index = 0;
  std::string name;
  uint64_t parent_uuid = 0;
  // Its thread or process, or else that of the nearest track above it.
  std::optional<ThreadId> owner;
  bool is_thread = false;
  std::optional<TrackId> lane;

  bool is_cpu_clock = false;
  bool is_incremental = false;
  int64_t multiplier = 1;
  std::string unit;
  std::optional<SeriesId> series;
};

class Tracks {
 public:
  explicit Tracks(TraceOutput& output) : output_(output) {}

  void ReadDescriptor(const ProtoField& message);
  ProcessId ReadProcess(const ProtoField& message, const ProtoField& chrome = {});
  ThreadId ReadThread(const ProtoField& message, const ProtoField& chrome = {});

  // A track that has an owner. Null while it, or one above it, is not yet described. The pointer
  // lasts until the next call.
  Track* Find(uint64_t uuid);
  // From now on, a track that nothing describes belongs to the whole file.
  void StopWaiting() { is_waiting_ = false; }

  TrackId LaneOf(Track& track);
  SeriesId SeriesOf(Track& track);
  // The reading that a counter's `value` stands for, in the counter's unit.
  Number Reading(const Track& track, uint32_t generation, Number value);

 private:
  Track& Add(uint64_t uuid);
  void ReadCounter(const ProtoField& message, Track& track);

  TraceOutput& output_;
  HashMap<uint64_t, Track> tracks_;
  HashMap<int64_t, Number> totals_;  // Of incremental counters, by track and generation.
  bool is_waiting_ = true;
};

}  // namespace tracepivot::perfetto
