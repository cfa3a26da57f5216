#include "plugins/perfetto/perfetto_importer.h"

#include <algorithm>
#include <array>
#include <string>

#include "plugins/perfetto/android_logs.h"
#include "plugins/perfetto/fields.h"
#include "plugins/perfetto/frame_timeline.h"

namespace tracepivot::perfetto {
namespace {

// The kinds of data that are read.
constexpr auto kRead = std::to_array<uint32_t>(
    {packet::kTrackEvent, packet::kTrackDescriptor, packet::kFtraceEvents, packet::kSystemInfo,
     packet::kProcessTree, packet::kGpuCounterEvent, packet::kProcessDescriptor,
     packet::kThreadDescriptor, packet::kPerfSample, packet::kProcessStats, packet::kSysStats,
     packet::kClockSnapshot, packet::kCompressedPackets, packet::kZstdPackets, packet::kHeapProfile,
     packet::kAndroidLog, packet::kFrameTimeline});

// They describe the recording, and hold nothing that would be a row.
constexpr auto kBookkeeping = std::to_array<uint32_t>(
    {packet::kTraceConfig, packet::kFtraceStats, packet::kTraceStats,
     packet::kSynchronizationMarker, packet::kPackagesList, packet::kChromeMetadata,
     packet::kCpuInfo, packet::kServiceEvent, packet::kExtensionDescriptor, packet::kTraceUuid,
     packet::kRangeOfInterest, packet::kProvenance, packet::kAttributes});

constexpr DiagnosticKind kDroppedPackets{
    "dropped_packets", "The recorder lost packets at these places. Record with a larger buffer."};
constexpr DiagnosticKind kBadCompression{
    "bad_compressed_packets", "Compressed packets that could not be unpacked were skipped."};
constexpr DiagnosticKind kNotAPacket{"unknown_record", "Records that are no packets were skipped."};
constexpr DiagnosticKind kUnreadPackets{
    "unread_packets",
    "Packets of other kinds, such as Java heap graphs and power rails, are not read.",
    Severity::kNote};

// Before track events, Chrome wrote its events in the bundle that now holds only metadata.
bool HoldsOnlyMetadata(const ProtoField& bundle) {
  constexpr uint32_t kMetadataField = 2;
  for (const ProtoField& field : bundle.fields()) {
    if (field.number != kMetadataField) return false;
  }
  return true;
}

}  // namespace

struct PerfettoImporter::Packet {
  [[gnu::always_inline]] explicit Packet(const ProtoField& message) : whole(message) {
    message.ForEachField([this] [[gnu::always_inline]] (const ProtoField& field) {
      switch (field.number) {
        case packet::kTimestamp:
          timestamp = field.value;
          break;
        case packet::kClockId:
          clock_id = field.uint32();
          break;
        case packet::kSequenceId:
          sequence_id = field.uint32();
          break;
        case packet::kTrustedPid:
          writer = field.int32();
          break;
        case packet::kSequenceFlags:
          flags |= field.value;
          break;
        case packet::kStateCleared:
          flags |= field.value != 0 ? packet::kStateClearedFlag : 0;
          break;
        case packet::kPreviousDropped:
          follows_loss = field.value != 0;
          break;
        case packet::kInternedData:
        case packet::kDefaults:
          adds_to_state = true;
          break;
        default:
          // An unknown field must not displace the packet's data.
          if (field.type != WireType::kBytes) break;
          if (!data || !std::ranges::contains(kRead, data.number)) data = field;
      }
    });
  }

  const ProtoField& whole;
  ProtoField data;
  std::optional<uint64_t> timestamp;
  std::optional<uint32_t> clock_id;
  uint32_t sequence_id = 0;
  int32_t writer = 0;  // Its pid.
  uint64_t flags = 0;
  bool follows_loss = false;
  bool adds_to_state = false;
};

PerfettoImporter::PerfettoImporter(ImportContext& context)
    : ProtoImporter(context.file().diagnostics),
      context_(context),
      output_(context, *this),
      clocks_(context.file()),
      tasks_(output_),
      tracks_(output_, tasks_),
      track_events_(context, output_, tasks_, tracks_, clocks_),
      ftrace_events_(context.workspace(), output_, tasks_, clocks_),
      gpu_counters_(output_),
      perf_samples_(output_),
      heap_profiles_(output_, clocks_) {}

void PerfettoImporter::ReadField(const ProtoField& field) {
  if (field.number != kPacketField) return Count(kNotAPacket);
  const Packet packet(field);
  const uint32_t kind = packet.data.number;
  if (kind == packet::kCompressedPackets || kind == packet::kZstdPackets)
    return ReadCompressed(packet.data);
  ReadPacket(packet);
}

void PerfettoImporter::AfterLastField() {
  track_events_.Finish();
  tasks_.Finish();
  ftrace_events_.Finish();
  perf_samples_.Finish();
  heap_profiles_.Finish();
  output_.ObserveSideTimes();
  // Looks for stray early events only without system data, which may fill a gap in track events.
  if (!has_system_data_) track_events_.FindRecording(context_.file());
}

[[gnu::noinline]] void PerfettoImporter::ReadCompressed(const ProtoField& data) {
  const Result<std::string> packets = data.number == packet::kZstdPackets
                                          ? context_.Unzstd(data.bytes, kMaxFieldBytes)
                                          : context_.Inflate(data.bytes, kMaxFieldBytes);
  if (!packets) return Count(kBadCompression);
  for (const ProtoField& field : AsMessage(*packets).fields()) ReadPacket(Packet(field));
}

[[gnu::noinline]] Sequence& PerfettoImporter::UpdateSequence(const Packet& packet) {
  const auto [entry, is_new] = sequences_.try_emplace(packet.sequence_id);
  Sequence& sequence = entry->second;
  sequence.id = packet.sequence_id;
  // A writer's first packet always says that it follows a loss.
  if (packet.follows_loss && !is_new) Count(kDroppedPackets);
  const bool starts_afresh = (packet.flags & packet::kStateClearedFlag) != 0;
  if (starts_afresh || packet.follows_loss || is_new) {
    sequence.state = {.generation = generations_++};
    sequence.is_state_whole = starts_afresh;
  }
  if (packet.follows_loss) {
    sequence.thread.reset();
    sequence.clocks.clear();
  }
  if (packet.adds_to_state) {
    for (const ProtoField& field : packet.whole.fields()) {
      if (field.number == packet::kDefaults) sequence.state.SetDefaults(field);
      if (field.number == packet::kInternedData) sequence.state.Intern(field);
    }
  }
  return sequence;
}

inline Sequence& PerfettoImporter::SequenceOf(const Packet& packet) {
  const bool changes = packet.adds_to_state || packet.follows_loss ||
                       (packet.flags & packet::kStateClearedFlag) != 0;
  if (changes || latest_sequence_ == nullptr || latest_sequence_->id != packet.sequence_id) {
    latest_sequence_ = nullptr;  // A new one moves the others, and memory may then run out.
    latest_sequence_ = &UpdateSequence(packet);
  }
  return *latest_sequence_;
}

[[gnu::always_inline]] inline void PerfettoImporter::ReadPacket(const Packet& packet) {
  Sequence& sequence = SequenceOf(packet);
  const ProtoField& data = packet.data;
  if (data.number == packet::kClockSnapshot) return clocks_.ReadSnapshot(data, sequence);

  const bool is_descriptor = data.number == packet::kTrackDescriptor;
  const bool needs_state = (packet.flags & packet::kNeedsStateFlag) != 0 && !is_descriptor;
  if (needs_state && !sequence.is_state_whole) return Count(kLostState);
  const uint32_t clock_id = packet.clock_id.value_or(sequence.state.clock_id);
  const std::optional<int64_t> time =
      packet.timestamp ? clocks_.Advance(sequence, clock_id, *packet.timestamp) : std::nullopt;
  if (packet.timestamp && !time && !is_descriptor) return Count(kLostState);
  if (data.number == packet::kTrackEvent) return track_events_.Read(data, sequence, time);
  if (data) ReadOtherData(packet, sequence, time);
}

[[gnu::noinline]] void PerfettoImporter::ReadOtherData(const Packet& packet, Sequence& sequence,
                                                       std::optional<int64_t> time) {
  const ProtoField& data = packet.data;
  switch (data.number) {
    case packet::kTrackDescriptor:
      return tracks_.ReadDescriptor(data, sequence.state, packet.writer);
    case packet::kFtraceEvents:
      has_system_data_ = true;
      return ftrace_events_.ReadBundle(data);
    case packet::kSystemInfo:
      return ftrace_events_.ReadSystemInfo(data);
    case packet::kProcessTree:
      return tasks_.ReadProcessTree(data, time);
    case packet::kHeapProfile:
      return heap_profiles_.Read(data, sequence, time);
    case packet::kAndroidLog:
      return context_.workspace().Source<AndroidLogs>().Read(data, output_, clocks_);
    case packet::kGpuCounterEvent:
      return gpu_counters_.Read(data, sequence.state, time);
    case packet::kProcessDescriptor:
      tracks_.ReadProcess(data, packet.writer);
      return;
    case packet::kThreadDescriptor: {
      const ProtoMessage thread(data);
      sequence.thread = tracks_.ReadThread(data, packet.writer);
      sequence.micros = thread[thread_descriptor::kReferenceMicros].value;
      sequence.cpu_micros = thread[thread_descriptor::kReferenceCpuMicros].value;
      return;
    }
    case packet::kFrameTimeline:
    case packet::kPerfSample:
    case packet::kProcessStats:
    case packet::kSysStats:
      return time ? ReadTimedData(data, sequence, *time) : Count(kNoTime);
    case packet::kChromeEvents:
      return Count(kUnreadPackets, HoldsOnlyMetadata(data) ? 0 : 1);
    case packet::kCompressedPackets:
    case packet::kZstdPackets:
      return Count(kBadCompression);  // Inside compressed packets.
    default:
      if (!std::ranges::contains(kBookkeeping, data.number)) Count(kUnreadPackets);
  }
}

void PerfettoImporter::ReadTimedData(const ProtoField& data, Sequence& sequence, int64_t time) {
  has_system_data_ = true;
  if (data.number == packet::kFrameTimeline) {
    context_.workspace().Source<FrameTimeline>().Read(data, time, output_);
  }
  if (data.number == packet::kPerfSample) perf_samples_.Read(data, sequence, time);
  if (data.number == packet::kProcessStats) ReadProcessStats(data, time, output_);
  if (data.number == packet::kSysStats) ReadSystemStats(data, time, output_);
}

}  // namespace tracepivot::perfetto
