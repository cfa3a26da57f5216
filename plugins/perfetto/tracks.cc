#include "plugins/perfetto/tracks.h"

#include <array>
#include <span>
#include <vector>

#include "plugins/perfetto/fields.h"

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
constexpr auto kCounterUnits = std::to_array<std::string_view>({"", "ns", "count", "bytes"});

}  // namespace

ProcessId Tracks::ReadProcess(const ProtoField& message, const ProtoField& chrome) {
  const ProtoMessage described(message);
  const ProcessId process = output_.Process(described[process_descriptor::kPid].int32());
  std::string_view name = described[process_descriptor::kName].bytes;
  std::vector<std::string> labels;
  for (const ProtoField& field : message.fields()) {
    if (field.number == process_descriptor::kCmdline && name.empty()) name = field.bytes;
    if (field.number == process_descriptor::kLabel) labels.emplace_back(output_.Text(field));
  }
  if (name.empty() && !output_.threads.has_process_name(process)) {
    name = EnumName(kChromeProcessNames, ProtoMessage(chrome)[chrome_descriptor::kType].value);
  }
  output_.threads.NameProcess(process, output_.input.Text(name));
  output_.threads.LabelProcess(process, Join(labels, ", "));
  return process;
}

ThreadId Tracks::ReadThread(const ProtoField& message, const ProtoField& chrome) {
  const ProtoMessage described(message);
  const ProtoMessage in_chrome(chrome);
  const ProcessId process = output_.Process(described[thread_descriptor::kPid].int32());
  const int64_t tid = described[thread_descriptor::kTid].int64();
  const ThreadId thread = in_chrome[chrome_descriptor::kIsSandboxedTid].value != 0
                              ? output_.threads.Thread(process, {tid})
                              : output_.Thread(process, tid);
  std::string_view name = output_.Text(described[thread_descriptor::kName]);
  if (name.empty() && !output_.threads.has_name(thread)) {
    name = EnumName(kChromeThreadNames, in_chrome[chrome_descriptor::kType].value);
  }
  output_.threads.NameThread(thread, name);
  return thread;
}

void Tracks::ReadCounter(const ProtoField& message, Track& track) {
  const ProtoMessage counter(message);
  track.is_cpu_clock = counter[counter_descriptor::kType].value == kThreadTimeCounter;
  track.is_incremental = counter[counter_descriptor::kIsIncremental].value != 0;
  if (const int64_t multiplier = counter[counter_descriptor::kMultiplier].int64(); multiplier > 0) {
    track.multiplier = multiplier;
  }
  track.unit = EnumName(kCounterUnits, counter[counter_descriptor::kUnit].value);
  if (track.unit.empty()) track.unit = output_.Text(counter[counter_descriptor::kUnitName]);
}

Track& Tracks::Add(uint64_t uuid) {
  const auto index = static_cast<uint32_t>(tracks_.size());
  return tracks_.try_emplace(uuid, Track{.index = index}).first->second;
}

void Tracks::ReadDescriptor(const ProtoField& message) {
  const ProtoMessage<track::kAtraceName> described(message);
  Track& track = Add(described[track::kUuid].value);
  for (const uint32_t number : {track::kAtraceName, track::kStaticName, track::kName}) {
    if (described[number]) track.name = output_.Text(described[number]);
  }
  if (track.lane) output_.slices.NameTrack(*track.lane, track.name);
  if (described[track::kParentUuid]) track.parent_uuid = described[track::kParentUuid].value;

  if (described[track::kThread]) {
    track.owner = ReadThread(described[track::kThread], described[track::kChromeThread]);
    track.is_thread = true;
    if (!output_.threads.has_name(*track.owner)) {
      output_.threads.NameThread(*track.owner, track.name);
    }
  } else if (described[track::kProcess]) {
    track.owner = output_.threads.WholeProcess(
        ReadProcess(described[track::kProcess], described[track::kChromeProcess]));
  } else if (described[track::kCounter]) {
    ReadCounter(described[track::kCounter], track);
  }
}

Track* Tracks::Find(uint64_t uuid) {
  const auto found = tracks_.find(uuid);
  // 0 is the track of events that name none.
  if (found == tracks_.end() && is_waiting_ && uuid != 0) return nullptr;
  Track& track = found == tracks_.end() ? Add(uuid) : found->second;

  const Track* above = &track;
  for (int depth = 0; !above->owner && above->parent_uuid != 0 && depth < kMaxTrackDepth; ++depth) {
    const auto parent = tracks_.find(above->parent_uuid);
    if (parent == tracks_.end()) {
      if (is_waiting_) return nullptr;
      break;
    }
    above = &parent->second;
  }
  track.owner = above->owner.value_or(output_.whole_file);
  return &track;
}

TrackId Tracks::LaneOf(Track& track) {
  if (!track.lane) {
    track.lane = output_.slices.Track(output_.threads.process(output_.whole_file),
                                      Concat("track ", track.index));
    output_.slices.NameTrack(*track.lane, track.name);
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
