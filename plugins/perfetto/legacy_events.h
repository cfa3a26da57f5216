// Gives a meaning to the track events that stand for events of the JSON format, with its phases
// and its ids. Chrome still writes many.

#pragma once

#include <optional>

#include "core/trace/profile_chunks.h"
#include "plugins/perfetto/tasks.h"
#include "plugins/perfetto/track_event.h"

namespace tracepivot::perfetto {

// Nothing for an event that is no part of a V8 CPU profile.
inline std::optional<ProfileChunks::Role> ProfileRoleOf(const TrackEvent& event,
                                                        const Slices& slices) {
  if ((event.phase != 'P' && event.phase != 'I') || !event.slice.name) return std::nullopt;
  return ProfileChunks::RoleOf(event.phase, slices.NameText(*event.slice.name));
}

class LegacyEvents {
 public:
  LegacyEvents(ImportContext& context, TraceOutput& output, Tasks& tasks);

  // Moves the event to the thread or the async track that its own ids name. Returns whether that
  // is such a track, on which an end is matched by its name.
  bool ApplyIds(TrackEvent& event);

  void AddFlow(const TrackEvent& event);
  void AddProfilePart(const TrackEvent& event);
  void AddCounters(const TrackEvent& event);
  void ReadMetadata(const SliceEvent& event);
  void Finish() { profiles_.Finish(); }

 private:
  TraceOutput& output_;
  Tasks& tasks_;
  Flows& flows_;
  ProfileChunks profiles_;
};

}  // namespace tracepivot::perfetto
