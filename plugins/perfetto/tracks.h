// The tracks that events name by uuid, and the threads, processes and counters behind them.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "plugins/perfetto/fields.h"
#include "plugins/perfetto/tasks.h"

namespace tracepivot::perfetto {

struct Track {
  uint32_t index = 0;
  std::string name;
  uint64_t parent_uuid = 0;
  // Its thread or process, or else that of the nearest track above it.
  std::optional<ThreadId> owner;
  bool is_thread = false;
  bool has_own_lane = true;  // False if it is the lane of its thread.
  std::optional<TrackId> lane;

  bool is_cpu_clock = false;
  bool is_incremental = false;
  int64_t multiplier = 1;
  std::string unit;
  std::optional<SeriesId> series;
};

class Tracks {
 public:
  Tracks(TraceOutput& output, Tasks& tasks) : output_(output), tasks_(tasks) {}

  // `writer` is the real pid of the process that wrote the message, or 0 if that is unknown.
  void ReadDescriptor(const ProtoField& message, IncrementalState& state, int32_t writer);
  ProcessId ReadProcess(const ProtoField& message, int32_t writer, const ProtoField& chrome = {});
  ThreadId ReadThread(const ProtoField& message, int32_t writer, const ProtoField& chrome = {});

  // A track that has an owner. Null while it, or one above it, is not yet described. The pointer
  // lasts until the next call.
  Track* Find(uint64_t uuid) {
    const uint32_t index = uuids_.Find(static_cast<int64_t>(uuid));
    return index != KeyIndex::kAbsent && tracks_[index].owner ? &tracks_[index] : FindOwner(uuid);
  }
  // From now on, an id that cannot be translated stays as it is, and a track that nothing
  // describes belongs to the whole file.
  void StopWaiting();

  TrackId LaneOf(Track& track);
  SeriesId SeriesOf(Track& track);
  // The reading that a counter's `value` stands for, in the counter's unit.
  Number Reading(const Track& track, uint32_t generation, Number value);

 private:
  using Descriptor = ProtoMessage<track::kAtraceName>;
  // A descriptor whose ids may be those of a namespace that no process tree has told of yet.
  struct Held {
    std::string message;
    int32_t writer = 0;
  };

  [[nodiscard]] bool CanTranslate(const Descriptor& described, int32_t writer) const;
  // The root's id for `id`, which is `pid` or one of its threads.
  [[nodiscard]] int64_t Translate(int64_t id, int32_t pid, int32_t writer) const;
  void Describe(const Descriptor& described, int32_t writer);
  Track& Add(uint64_t uuid);
  // Find(), for a track that has no owner yet.
  Track* FindOwner(uint64_t uuid);
  void ReadCounter(const ProtoField& message, Track& track);

  TraceOutput& output_;
  Tasks& tasks_;
  KeyIndex uuids_;
  std::vector<Track> tracks_;  // By their numbers in `uuids_`.
  HashMap<uint64_t, Held> held_;
  IdMap<int64_t, Number> totals_;  // Of incremental counters, by track and generation.
  bool is_waiting_ = true;
};

}  // namespace tracepivot::perfetto
