#include "plugins/perfetto/track_events.h"

#include <cstring>
#include <utility>

#include "plugins/perfetto/fields.h"

namespace tracepivot::perfetto {
namespace {

constexpr std::string_view kPhaseOfType = "?BEIC";
constexpr std::string_view kAsyncPhases = "benSFTp";

constexpr DiagnosticKind kUnreadEvents{
    "unread_track_events", "Flow, object, context and state events are not read.", Severity::kNote};

// Wraps, since the builders refuse a time that is out of range.
int64_t Nanos(uint64_t micros) { return static_cast<int64_t>(micros * 1000); }

void AppendReals(const ProtoField& field, std::vector<Number>& reals) {
  if (field.type != WireType::kBytes) return reals.push_back(field.real());
  for (size_t at = 0; at + sizeof(double) <= field.bytes.size(); at += sizeof(double)) {
    double real = 0;
    std::memcpy(&real, &field.bytes[at], sizeof real);
    reals.emplace_back(real);
  }
}

}  // namespace

std::optional<Code> TrackEvents::InternedName(IncrementalState& state, uint64_t id) {
  Interned* entry = state.Find(interned::kEventName, id);
  if (entry == nullptr) {
    lacks_interned_data_ |= id != 0;
    return std::nullopt;
  }
  if (!entry->resolved) {
    entry->resolved =
        output_.slices.Name(output_.InternedText(state, interned::kEventName, id).value_or(""));
  }
  return entry->resolved;
}

void TrackEvents::AddCategory(std::optional<std::string_view> category) {
  if (!category) return;
  if (!categories_.empty()) categories_ += ',';
  categories_ += *category;
}

void TrackEvents::ReadLegacy(const ProtoField& message, IncrementalState& state, Event& event) {
  for (const ProtoField& field : message.fields()) {
    switch (field.number) {
      case legacy::kNameId:
        event.slice.name = InternedName(state, field.value);
        break;
      case legacy::kPhase:
        if (event.phase == 0) event.phase = static_cast<char>(field.value);
        break;
      case legacy::kDurationMicros:
        event.duration = Nanos(field.value);
        break;
      case legacy::kCpuMicros:
        event.value = Nanos(field.value);
        break;
      case legacy::kLocalId:
        event.is_id_local = true;
        [[fallthrough]];
      case legacy::kUnscopedId:
      case legacy::kGlobalId:
        event.id += Concat('#', field.int64());
        break;
      case legacy::kIdScope:
        event.id += Concat(':', output_.Text(field));
        break;
      case legacy::kPid:
        event.pid = field.int32();
        break;
      case legacy::kTid:
        event.tid = field.int32();
        break;
      default:
        break;
    }
  }
}

void TrackEvents::ReadField(const ProtoField& field, Sequence& sequence, Event& event) {
  IncrementalState& state = sequence.state;
  const auto set_time = [this](uint64_t micros) {
    time_ = clocks_.Convert(kMonotonicClock, micros * 1000);
  };
  switch (field.number) {
    case track_event::kType:
      if (field.value != 0) {
        event.phase = kPhaseOfType[field.value < kPhaseOfType.size() ? field.uint32() : 0];
      }
      break;
    case track_event::kTrackUuid:
      event.track_uuid = field.value;
      break;
    case track_event::kNameId:
      event.slice.name = InternedName(state, field.value);
      break;
    case track_event::kName:
      event.slice.name = output_.slices.Name(output_.Text(field));
      break;
    case track_event::kCategory:
      AddCategory(output_.Text(field));
      break;
    case track_event::kCategoryId:
      field.ForEachVarint(
          [&](uint64_t id) { AddCategory(output_.InternedText(state, interned::kCategory, id)); });
      break;
    case track_event::kValue:
      event.value = field.int64();
      break;
    case track_event::kRealValue:
      event.value = field.real();
      break;
    case track_event::kExtraUuid:
      field.AppendVarints(extras_.uuids);
      break;
    case track_event::kExtraRealUuid:
      field.AppendVarints(real_extras_.uuids);
      break;
    case track_event::kExtraValue:
      field.ForEachVarint(
          [this](uint64_t value) { extras_.values.emplace_back(static_cast<int64_t>(value)); });
      break;
    case track_event::kExtraRealValue:
      AppendReals(field, real_extras_.values);
      break;
    case track_event::kAbsoluteMicros:
      set_time(field.value);
      break;
    case track_event::kDeltaMicros:
      lacks_interned_data_ |= !sequence.thread;
      set_time(sequence.micros += field.value);
      break;
    case track_event::kCpuAbsoluteMicros:
      event.slice.cpu_time = Nanos(field.value);
      break;
    case track_event::kCpuDeltaMicros:
      event.slice.cpu_time = Nanos(sequence.cpu_micros += field.value);
      break;
    case track_event::kLegacy:
      ReadLegacy(field, state, event);
      break;
    default:
      args_.Read(field, state, arg_list_);
  }
}

void TrackEvents::Read(const ProtoField& message, Sequence& sequence, std::optional<int64_t> time) {
  time_ = time;
  lacks_interned_data_ = false;
  categories_.clear();
  arg_list_.Clear();
  for (Extras* extras : {&extras_, &real_extras_}) {
    extras->uuids.clear();
    extras->values.clear();
  }
  const IncrementalState& state = sequence.state;
  Event event{.slice = {.offset = output_.input.offset()},
              .track_uuid = state.track_uuid,
              .generation = state.generation};
  for (const ProtoField& field : message.fields()) ReadField(field, sequence, event);
  if (lacks_interned_data_) return output_.input.Count(kLostState);
  if (!time_ && event.phase != 'M') return output_.input.Count(kNoTime);

  event.slice.time = time_.value_or(0);
  if (!categories_.empty()) event.slice.category = output_.slices.Category(categories_);
  if (!event.track_uuid) event.thread = sequence.thread;
  AddExtras(extras_, state.extra_uuids, event);
  AddExtras(real_extras_, state.extra_real_uuids, event);
  AddOrWait(event, arg_list_);
}

void TrackEvents::AddExtras(const Extras& extras, const std::vector<uint64_t>& default_uuids,
                            Event& event) {
  const std::vector<uint64_t>& uuids = extras.uuids.empty() ? default_uuids : extras.uuids;
  for (size_t i = 0; i < extras.values.size() && i < uuids.size(); ++i) {
    if (const Track* track = tracks_.Find(uuids[i]); track != nullptr && track->is_cpu_clock) {
      const Cell now = tracks_.Reading(*track, event.generation, extras.values[i]).ToIntegerCell();
      if (!now.is_null()) event.slice.cpu_time = now.integer();
      continue;
    }
    AddOrWait({.phase = 'C',
               .slice = {.time = event.slice.time, .offset = event.slice.offset},
               .track_uuid = uuids[i],
               .value = extras.values[i],
               .generation = event.generation},
              {});
  }
}

// A track's events keep their order, since it decides how those of one moment nest.
void TrackEvents::AddOrWait(const Event& event, const ArgList& args) {
  const uint64_t uuid = event.track_uuid.value_or(0);
  if (!event.thread && tracks_.Find(uuid) == nullptr) {
    return waiting_[uuid].push_back({event, args});
  }
  if (const auto found = waiting_.find(uuid); found != waiting_.end() && !event.thread) {
    const std::vector<WaitingEvent> earlier = std::move(found->second);
    waiting_.erase(found);
    for (const WaitingEvent& waiting : earlier) Place(waiting.event, waiting.args);
  }
  Place(event, args);
}

void TrackEvents::Finish() {
  tracks_.StopWaiting();
  for (const auto& [uuid, events] : std::exchange(waiting_, {})) {
    for (const WaitingEvent& waiting : events) Place(waiting.event, waiting.args);
  }
}

void TrackEvents::Place(Event event, const ArgList& args) {
  event.slice.args = &args;
  if (event.thread) {
    event.slice.thread = *event.thread;
  } else {
    Track* track = tracks_.Find(event.track_uuid.value_or(0));
    if (event.phase == 'C' && !event.value.is_null()) {
      output_.counters.Add(tracks_.SeriesOf(*track), event.slice.time,
                           tracks_.Reading(*track, event.generation, event.value),
                           event.slice.offset);
      return;
    }
    event.slice.thread = track->owner.value_or(output_.whole_file);
    if (!track->is_thread && !event.tid) event.slice.track = tracks_.LaneOf(*track);
  }
  ApplyLegacyIds(event);
  // The clock is that of the thread that wrote the event, which another may end.
  if (event.slice.track || event.tid) event.slice.cpu_time.reset();
  Add(event);
}

void TrackEvents::ApplyLegacyIds(Event& event) {
  SliceEvent& slice = event.slice;
  const Threads& threads = output_.threads;
  const ProcessId process = event.pid ? output_.Process(*event.pid) : threads.process(slice.thread);
  if (event.tid && *event.tid != -1) {
    slice.thread = output_.Thread(process, *event.tid);
  } else if (event.pid) {
    slice.thread = output_.threads.WholeProcess(process);
  }
  if (!kAsyncPhases.contains(event.phase) || (slice.track && event.id.empty())) {
    // Only legacy async events are matched by name.
    if (event.phase == 'E' || event.phase == 'e') slice.name.reset();
    return;
  }
  slice.track =
      output_.slices.Track(event.is_id_local ? process : threads.process(output_.whole_file),
                           Concat(slice.category.value_or(~Code{0}), event.id));
}

void TrackEvents::Add(const Event& event) {
  SliceEvent slice = event.slice;
  if (event.phase != 'M') {
    const bool begins_work = event.phase == 'B' && !slice.track;
    strays_.Observe(slice.time,
                    begins_work ? INT64_MAX : EndOf(slice.time, event.duration.value_or(0)));
  }
  switch (event.phase) {
    case 'B':
    case 'b':
    case 'S':
      output_.slices.Begin(slice);
      break;
    case 'E':
    case 'e':
    case 'F':
      output_.slices.End(slice);
      break;
    case 'X':
      slice.cpu_time.reset();
      if (!event.value.is_null()) slice.cpu_time = event.value.ToIntegerCell().integer();
      output_.slices.Complete(slice, event.duration);
      break;
    case 'I':
    case 'i':
    case 'R':
    case 'n':
    case 'T':
    case 'p':
      output_.slices.Instant(slice);
      break;
    case 'C':
      AddLegacyCounters(event);
      break;
    case 'M':
      ReadLegacyMetadata(slice);
      break;
    default:
      output_.threads.file(slice.thread).diagnostics.Count(kUnreadEvents, slice.offset);
  }
}

void TrackEvents::AddLegacyCounters(const Event& event) {
  const SliceEvent& slice = event.slice;
  const ThreadId owner = output_.threads.WholeProcess(output_.threads.process(slice.thread));
  for (const Arg& arg : slice.args->items()) {
    if (arg.type == ArgType::kText) continue;
    const std::string name = Concat(slice.name ? output_.slices.NameText(*slice.name) : "", '.',
                                    output_.slices.args().name(arg.key));
    output_.AddCounter({.owner = owner, .name = name, .key = event.id}, slice.time,
                       {arg.value, arg.type == ArgType::kReal});
  }
}

void TrackEvents::ReadLegacyMetadata(const SliceEvent& event) {
  if (!event.name || event.args->items().empty()) return;
  const Arg& arg = event.args->items().front();
  if (arg.type != ArgType::kText) return;
  const std::string_view kind = output_.slices.NameText(*event.name);
  const std::string_view text = event.args->text(arg);
  Threads& threads = output_.threads;
  if (threads.process(event.thread) == threads.process(output_.whole_file)) return;
  if (kind == "thread_name" && threads.tid(event.thread)) threads.NameThread(event.thread, text);
  if (kind == "process_name") threads.NameProcess(threads.process(event.thread), text);
  if (kind == "process_labels") threads.LabelProcess(threads.process(event.thread), text);
}

}  // namespace tracepivot::perfetto
