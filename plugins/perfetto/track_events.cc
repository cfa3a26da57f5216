#include "plugins/perfetto/track_events.h"

#include <utility>

#include "core/trace/appending.h"

namespace tracepivot::perfetto {
namespace {

constexpr DiagnosticKind kUnreadEvents{
    "unread_track_events", "Object, context and state events are not read.", Severity::kNote};

}  // namespace

TrackEvents::TrackEvents(ImportContext& context, TraceOutput& output, Tasks& tasks, Tracks& tracks,
                         Clocks& clocks)
    : output_(output),
      tracks_(tracks),
      parser_(output, clocks),
      flows_(context.workspace().Source<Flows>()),
      legacy_(context, output, tasks),
      console_stamps_(output.slices, [&clocks](int64_t nanos) {
        return clocks.Convert(kMonotonicClock, static_cast<uint64_t>(nanos));
      }) {}

void TrackEvents::Read(const ProtoField& message, Sequence& sequence,
                       const std::optional<int64_t>& time) {
  TrackEvent* event = parser_.Parse(message, sequence, time);
  if (event == nullptr) return;
  const IncrementalState& state = sequence.state;
  if (!parser_.extras().values.empty()) AddExtras(parser_.extras(), state.extra_uuids, *event);
  if (!parser_.real_extras().values.empty()) {
    AddExtras(parser_.real_extras(), state.extra_real_uuids, *event);
  }
  AddOrWait(*event, parser_.args());
}

[[gnu::noinline]] void TrackEvents::AddExtras(const ExtraReadings& extras,
                                              const std::vector<uint64_t>& default_uuids,
                                              TrackEvent& event) {
  const std::vector<uint64_t>& uuids = extras.uuids.empty() ? default_uuids : extras.uuids;
  for (size_t i = 0; i < extras.values.size() && i < uuids.size(); ++i) {
    if (const Track* track = tracks_.Find(uuids[i]); track != nullptr && track->is_cpu_clock) {
      const Cell now = tracks_.Reading(*track, event.generation, extras.values[i]).ToIntegerCell();
      if (!now.is_null()) event.slice.cpu_time = now.integer();
      continue;
    }
    TrackEvent reading{.phase = 'C',
                       .slice = {.time = event.slice.time, .offset = event.slice.offset},
                       .track_uuid = uuids[i],
                       .value = extras.values[i],
                       .generation = event.generation};
    AddOrWait(reading, {});
  }
}

// A track's events keep their order, since it decides how those of one moment nest.
[[gnu::always_inline]] inline void TrackEvents::AddOrWait(TrackEvent& event, const ArgList& args) {
  if (event.thread) return Place(event, nullptr, args);
  const uint64_t uuid = event.track_uuid.value_or(0);
  Track* track = tracks_.Find(uuid);
  if (track == nullptr) return Hold(uuid, event, args);
  if (!waiting_.empty()) PlaceWaiting(uuid, *track);
  Place(event, track, args);
}

[[gnu::noinline]] void TrackEvents::Hold(uint64_t uuid, const TrackEvent& event,
                                         const ArgList& args) {
  waiting_[uuid].push_back({event, args});
}

[[gnu::noinline]] void TrackEvents::PlaceWaiting(uint64_t uuid, Track& track) {
  const auto found = waiting_.find(uuid);
  if (found == waiting_.end()) return;
  std::vector<WaitingEvent> earlier = std::move(found->second);
  waiting_.erase(found);
  for (WaitingEvent& waiting : earlier) Place(waiting.event, &track, waiting.args);
}

void TrackEvents::Finish() {
  tracks_.StopWaiting();
  for (auto& [uuid, events] : std::exchange(waiting_, {})) {
    for (WaitingEvent& waiting : events) Place(waiting.event, tracks_.Find(uuid), waiting.args);
  }
  legacy_.Finish();
}

void TrackEvents::Place(TrackEvent& event, Track* track, const ArgList& args) {
  SliceEvent& slice = event.slice;
  slice.args = &args;
  if (track == nullptr) {
    slice.thread = *event.thread;
  } else if (event.phase == 'C' && !event.value.is_null()) {
    return output_.counters.Add(tracks_.SeriesOf(*track), slice.time,
                                tracks_.Reading(*track, event.generation, event.value),
                                slice.offset);
  } else {
    slice.thread = track->owner.value_or(output_.whole_file);
    if (track->has_own_lane && !event.legacy.tid) slice.track = tracks_.LaneOf(*track);
  }
  const std::optional<TrackId> thread_lane =
      track != nullptr && track->is_thread ? slice.track : std::nullopt;
  const bool is_matched_by_name = event.is_legacy && legacy_.ApplyIds(event);
  if (!is_matched_by_name && (event.phase == 'E' || event.phase == 'e')) slice.name.reset();
  // The CPU clock is that of the thread that wrote the event, so it says nothing about a slice on
  // another thread or track.
  if (slice.track != thread_lane || event.legacy.tid) slice.cpu_time.reset();
  Add(event);
}

[[gnu::always_inline]] inline void TrackEvents::Add(TrackEvent& event) {
  SliceEvent& slice = event.slice;
  if (!event.legacy.profile_json.empty()) return legacy_.AddProfilePart(event);
  if (event.phase != 'M') {
    const bool begins_work = event.phase == 'B' && !slice.track;
    strays_.Observe(slice.time,
                    begins_work ? INT64_MAX : EndOf(slice.time, event.legacy.duration.value_or(0)));
  }
  std::optional<RowId> row;
  switch (event.phase) {
    case 'B':
    case 'b':
    case 'S':
      row = output_.slices.Begin(slice);
      break;
    case 'E':
    case 'e':
    case 'F':
      output_.slices.End(slice);
      break;
    case 'X':
      slice.cpu_time.reset();
      if (!event.value.is_null()) slice.cpu_time = event.value.ToIntegerCell().integer();
      row = output_.slices.Complete(slice, event.legacy.duration);
      break;
    case 'I':
    case 'i':
    case 'R':
    case 'n':
    case 'T':
    case 'p':
      row = AddInstant(event);
      break;
    case 's':
    case 't':
    case 'f':
      legacy_.AddFlow(event);
      break;
    case 'C':
      legacy_.AddCounters(event);
      break;
    case 'M':
      legacy_.ReadMetadata(slice);
      break;
    default:
      output_.threads.file(slice.thread).diagnostics.Count(kUnreadEvents, slice.offset);
  }
  if (!event.flows.empty()) AddFlows(event, row);
}

std::optional<RowId> TrackEvents::AddInstant(const TrackEvent& event) {
  const SliceEvent& slice = event.slice;
  const bool is_stamp =
      slice.name && output_.slices.NameText(*slice.name) == ConsoleStamps::kEventName;
  return is_stamp && console_stamps_.AddSpan(slice) ? std::nullopt : output_.slices.Instant(slice);
}

[[gnu::noinline]] void TrackEvents::AddFlows(const TrackEvent& event, std::optional<RowId> row) {
  const SliceEvent& slice = event.slice;
  // An end has no row of its own. Its slice is the one that holds the moment before it.
  const bool ends_slice = event.phase == 'E' && !slice.track && slice.time > -kTimeLimit;
  if (!row && !ends_slice) return;
  const ProcessId whole_file = output_.threads.process(output_.whole_file);
  for (auto [id, point] : event.flows) {
    point.time = row ? slice.time : slice.time - 1;
    point.place = row.value_or(slice.thread);
    point.binding = row ? Flows::Binding::kRow : Flows::Binding::kEnclosing;
    flows_.Add({whole_file, flows_.Kind("bind_id"), Concat(id)}, point);
  }
}

}  // namespace tracepivot::perfetto
