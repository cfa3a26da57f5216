// Reads track events into slices and counters, the legacy ones with JSON's phases too.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/trace/stray_events.h"
#include "plugins/perfetto/clocks.h"
#include "plugins/perfetto/event_args.h"
#include "plugins/perfetto/tracks.h"

namespace tracepivot::perfetto {

class TrackEvents {
 public:
  TrackEvents(TraceOutput& output, Tracks& tracks, Clocks& clocks)
      : output_(output), tracks_(tracks), clocks_(clocks), args_(output) {}

  void Read(const ProtoField& message, Sequence& sequence, std::optional<int64_t> time);
  // Adds the events that came before the descriptors of their tracks.
  void Finish();
  void FindRecording(SourceFile& file) { strays_.Finish(file); }

 private:
  // An event that no longer depends on its sequence.
  struct Event {
    char phase = 0;  // As in JSON: 'B', 'E', 'C' and so on.
    SliceEvent slice;
    std::optional<uint64_t> track_uuid;
    std::optional<ThreadId> thread;  // In place of a track.
    std::optional<int64_t> duration;
    Number value;
    uint32_t generation = 0;

    // Of a legacy event.
    std::optional<int32_t> pid;
    std::optional<int64_t> tid;
    std::string id;
    bool is_id_local = false;
  };
  struct WaitingEvent {
    Event event;
    ArgList args;
  };
  // The counter readings that ride on an event.
  struct Extras {
    std::vector<uint64_t> uuids;
    std::vector<Number> values;
  };

  void ReadField(const ProtoField& field, Sequence& sequence, Event& event);
  void ReadLegacy(const ProtoField& message, IncrementalState& state, Event& event);
  std::optional<Code> InternedName(IncrementalState& state, uint64_t id);
  void AddCategory(std::optional<std::string_view> category);
  void AddExtras(const Extras& extras, const std::vector<uint64_t>& default_uuids, Event& event);

  // Its track must be known.
  void Place(Event event, const ArgList& args);
  void AddOrWait(const Event& event, const ArgList& args);
  void ApplyLegacyIds(Event& event);
  void Add(const Event& event);
  void AddLegacyCounters(const Event& event);
  void ReadLegacyMetadata(const SliceEvent& event);

  TraceOutput& output_;
  Tracks& tracks_;
  Clocks& clocks_;
  EventArgs args_;
  StrayEvents strays_;
  HashMap<uint64_t, std::vector<WaitingEvent>> waiting_;  // By track.

  // Of the event that is being read.
  std::optional<int64_t> time_;
  bool lacks_interned_data_ = false;
  std::string categories_;
  ArgList arg_list_;
  Extras extras_;
  Extras real_extras_;
};

}  // namespace tracepivot::perfetto
