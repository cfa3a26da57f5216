// Puts track events on their tracks, and writes them as slices, flows and counters.

#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/trace/console_stamps.h"
#include "core/trace/stray_events.h"
#include "plugins/perfetto/legacy_events.h"
#include "plugins/perfetto/track_event_parser.h"
#include "plugins/perfetto/tracks.h"

namespace tracepivot::perfetto {

class TrackEvents {
 public:
  TrackEvents(ImportContext& context, TraceOutput& output, Tasks& tasks, Tracks& tracks,
              Clocks& clocks);

  void Read(const ProtoField& message, Sequence& sequence, const std::optional<int64_t>& time);
  // Adds the events that came before the descriptors of their tracks.
  void Finish();
  void FindRecording(SourceFile& file) { strays_.Finish(file); }

 private:
  struct WaitingEvent {
    TrackEvent event;
    ArgList args;
  };

  void AddExtras(const ExtraReadings& extras, const std::vector<uint64_t>& default_uuids,
                 TrackEvent& event);
  void AddOrWait(TrackEvent& event, const ArgList& args);
  void Hold(uint64_t uuid, const TrackEvent& event, const ArgList& args);
  void PlaceWaiting(uint64_t uuid, Track& track);
  // `track` is null for an event that has a thread in place of one.
  void Place(TrackEvent& event, Track* track, const ArgList& args);
  void Add(TrackEvent& event);
  std::optional<RowId> AddInstant(const TrackEvent& event);
  void AddFlows(const TrackEvent& event, std::optional<RowId> row);

  TraceOutput& output_;
  Tracks& tracks_;
  TrackEventParser parser_;
  Flows& flows_;
  LegacyEvents legacy_;
  ConsoleStamps console_stamps_;
  StrayEvents strays_;
  IdMap<uint64_t, std::vector<WaitingEvent>> waiting_;  // By track.
};

}  // namespace tracepivot::perfetto
