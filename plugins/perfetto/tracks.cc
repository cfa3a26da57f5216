#include "plugins/perfetto/tracks.h"

#include <array>
#include <span>
#include <utility>
#include <vector>

#include "core/trace/appending.h"

namespace tracepivot::perfetto {
namespace {

constexpr int kMaxTrackDepth = 100;  // Which also ends a cycle.
constexpr uint64_t kThreadTimeCounter = 1;

// By enum value. Chrome leaves out names when it filters a trace for privacy.
constexpr auto kChromeProcessNames = std::to_array<std::string_view>(
    {"", "Browser", "Renderer", "Utility", "Zygote", "Sandbox helper", "GPU Process",
     "PPAPI plugin", "PPAPI broker", "Network service", "Tracing service", "Storage service",
     "Audio service"});
constexpr auto kChromeThreadNames = std::to_array<std::string_view>(
    {"", "Main", "IO", "ThreadPoolBackgroundWorker", "ThreadPoolForegroundWorker",
     "ThreadPoolForegroundBlocking", "ThreadPoolBackgroundBlocking", "ThreadPoolServiceThread",
     "Compositor", "VizCompositorThread", "CompositorTileWorker", "ServiceWorker thread",
     "NetworkService", "Chrome_ChildIOThread", "Chrome_IOThread", "CrBrowserMain", "CrRendererMain",
     "CrUtilityMain", "CrGpuMain"});
constexpr auto kBuiltInCounters =
    std::to_array<std::string_view>({"", "thread_time", "thread_instruction_count"});
constexpr auto kCounterUnits = std::to_array<std::string_view>({"", "ns", "count", "bytes"});

}  // namespace

int64_t Tracks::Translate(int64_t id, int32_t pid, int32_t writer) const {
  return writer == 0 || writer == pid ? id : tasks_.RootId(writer, id).value_or(id);
}

bool Tracks::CanTranslate(const Descriptor& described, int32_t writer) const {
  const ProtoField& thread = described[track::kThread];
  if (writer == 0 || (!thread && !described[track::kProcess])) return true;
  // Both kinds of descriptor start with the pid.
  const ProtoMessage task(thread ? thread : described[track::kProcess]);
  const int32_t pid = task[thread_descriptor::kPid].int32();
  return pid == writer ||
         tasks_.RootId(writer, thread ? task[thread_descriptor::kTid].int64() : pid);
}

ProcessId Tracks::ReadProcess(const ProtoField& message, int32_t writer, const ProtoField& chrome) {
  const ProtoMessage described(message);
  const int32_t pid = described[process_descriptor::kPid].int32();
  const ProcessId process = output_.Process(Translate(pid, pid, writer));
  std::string_view name = described[process_descriptor::kName].bytes;
  std::vector<std::string> labels;
  for (const ProtoField& field : message.fields()) {
    if (field.number == process_descriptor::kCmdline && name.empty()) name = field.bytes;
    if (field.number == process_descriptor::kLabel) labels.emplace_back(output_.Text(field));
  }
  if (name.empty() && !output_.threads.has_process_name(process)) {
    name = EnumName(kChromeProcessNames, ProtoMessage(chrome)[chrome_descriptor::kType].value);
  }
  tasks_.NameProcess(process, name);
  output_.threads.LabelProcess(process, Join(labels, ", "));
  return process;
}

ThreadId Tracks::ReadThread(const ProtoField& message, int32_t writer, const ProtoField& chrome) {
  const ProtoMessage described(message);
  const ProtoMessage in_chrome(chrome);
  const int32_t pid = described[thread_descriptor::kPid].int32();
  const ProcessId process = output_.Process(Translate(pid, pid, writer));
  const int64_t tid = Translate(described[thread_descriptor::kTid].int64(), pid, writer);
  const ThreadId thread = in_chrome[chrome_descriptor::kIsSandboxedTid].value != 0
                              ? output_.threads.Thread(process, {tid})
                              : output_.Thread(process, tid);
  tasks_.NameThread(thread, EnumName(kChromeThreadNames, in_chrome[chrome_descriptor::kType].value),
                    NameSource::kChromeType);
  tasks_.NameThread(thread, described[thread_descriptor::kName].bytes, NameSource::kDescriptor);
  return thread;
}

void Tracks::ReadCounter(const ProtoField& message, Track& track) {
  const ProtoMessage counter(message);
  const uint64_t type = counter[counter_descriptor::kType].value;
  const std::string_view built_in = EnumName(kBuiltInCounters, type);
  if (track.name.empty()) track.name = built_in;
  track.is_cpu_clock = type == kThreadTimeCounter;
  track.is_incremental = counter[counter_descriptor::kIsIncremental].value != 0;
  if (const int64_t multiplier = counter[counter_descriptor::kMultiplier].int64(); multiplier > 0) {
    track.multiplier = multiplier;
  }
  track.unit = EnumName(kCounterUnits, counter[counter_descriptor::kUnit].value);
  if (!built_in.empty()) track.unit = track.is_cpu_clock ? "ns" : "count";
  if (track.unit.empty()) track.unit = output_.Text(counter[counter_descriptor::kUnitName]);
}

Track& Tracks::Add(uint64_t uuid) {
  return tracks_[FindOrAppend(uuids_, static_cast<int64_t>(uuid), tracks_,
                              {.index = uuids_.size()})];
}

void Tracks::ReadDescriptor(const ProtoField& message, IncrementalState& state, int32_t writer) {
  const Descriptor described(message);
  const uint64_t uuid = described[track::kUuid].value;
  if (described[track::kThread]) state.thread_uuid = uuid;
  if (CanTranslate(described, writer)) {
    held_.erase(uuid);
    Describe(described, writer);
  } else {
    held_[uuid] = {std::string(message.bytes), writer};
  }
}

void Tracks::StopWaiting() {
  is_waiting_ = false;
  for (const auto& [uuid, held] : std::exchange(held_, {})) {
    Describe(Descriptor(output_.input.AsMessage(held.message)), held.writer);
  }
}

void Tracks::Describe(const Descriptor& described, int32_t writer) {
  Track& track = Add(described[track::kUuid].value);
  for (const uint32_t number : {track::kAtraceName, track::kStaticName, track::kName}) {
    if (described[number]) track.name = output_.Text(described[number]);
  }
  if (track.lane) output_.slices.NameTrack(*track.lane, track.name);
  if (described[track::kParentUuid]) track.parent_uuid = described[track::kParentUuid].value;

  if (described[track::kThread]) {
    track.owner = ReadThread(described[track::kThread], writer, described[track::kChromeThread]);
    track.is_thread = true;
    // A track may ask not to nest with its thread's atrace markers. Whichever of the two comes
    // first then keeps the thread's lane, and the other gets a lane of its own.
    track.has_own_lane =
        described[track::kIsApartFromSystem].value != 0 && !output_.atrace.GiveUpLane(*track.owner);
    tasks_.NameThread(*track.owner, track.name, NameSource::kTrack);
  } else if (described[track::kProcess]) {
    track.owner = output_.threads.WholeProcess(
        ReadProcess(described[track::kProcess], writer, described[track::kChromeProcess]));
  } else if (described[track::kCounter]) {
    ReadCounter(described[track::kCounter], track);
  }
}

[[gnu::noinline]] Track* Tracks::FindOwner(uint64_t uuid) {
  const bool is_new = uuids_.Find(static_cast<int64_t>(uuid)) == KeyIndex::kAbsent;
  // 0 is the track of events that name none.
  if (is_new && is_waiting_ && uuid != 0) return nullptr;
  Track& track = Add(uuid);

  const Track* above = &track;
  for (int depth = 0; !above->owner && above->parent_uuid != 0 && depth < kMaxTrackDepth; ++depth) {
    const uint32_t parent = uuids_.Find(static_cast<int64_t>(above->parent_uuid));
    if (parent == KeyIndex::kAbsent) {
      if (is_waiting_) return nullptr;
      break;
    }
    above = &tracks_[parent];
  }
  track.owner = above->owner.value_or(output_.whole_file);
  return &track;
}

TrackId Tracks::LaneOf(Track& track) {
  if (!track.lane) {
    const std::string key = Concat("track ", track.index);
    Slices& slices = output_.slices;
    track.lane = track.is_thread ? slices.ThreadTrack(*track.owner, key, true)
                                 : slices.Track(output_.threads.process(output_.whole_file), key);
    slices.NameTrack(*track.lane,
                     track.is_thread && track.name.empty() ? "track events" : track.name);
  }
  return *track.lane;
}

SeriesId Tracks::SeriesOf(Track& track) {
  if (!track.series) {
    const std::string key = Concat("track ", track.index);
    track.series = output_.counters.Series({.owner = track.owner.value_or(output_.whole_file),
                                            .name = track.name.empty() ? key : track.name,
                                            .unit = track.unit,
                                            .key = key});
  }
  return *track.series;
}

Number Tracks::Reading(const Track& track, uint32_t generation, Number value) {
  value = value * track.multiplier;
  if (!track.is_incremental) return value;
  Number& total = totals_.try_emplace(KeyIndex::Pair(track.index, generation), 0).first->second;
  return total = total + value;
}

}  // namespace tracepivot::perfetto
