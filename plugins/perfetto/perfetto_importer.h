// Takes a trace apart into packets, keeps each writer's state, and hands every packet's data to
// the reader for its kind.

#pragma once

#include <cstdint>
#include <optional>

#include "core/scan/proto_importer.h"
#include "plugins/perfetto/ftrace_events.h"
#include "plugins/perfetto/heap_profiles.h"
#include "plugins/perfetto/perf_samples.h"
#include "plugins/perfetto/system_stats.h"
#include "plugins/perfetto/track_events.h"

namespace tracepivot::perfetto {

class PerfettoImporter final : public ProtoImporter {
 public:
  explicit PerfettoImporter(ImportContext& context);

 private:
  struct Packet;

  void ReadField(const ProtoField& field) override;
  void AfterLastField() override;

  void ReadPacket(const Packet& packet);
  void ReadCompressed(const ProtoField& data);
  Sequence& SequenceOf(const Packet& packet);
  Sequence& UpdateSequence(const Packet& packet);
  void ReadOtherData(const Packet& packet, Sequence& sequence, std::optional<int64_t> time);
  void ReadTimedData(const ProtoField& data, Sequence& sequence, int64_t time);

  ImportContext& context_;
  TraceOutput output_;
  Clocks clocks_;
  Tasks tasks_;
  Tracks tracks_;
  TrackEvents track_events_;
  FtraceEvents ftrace_events_;
  GpuCounters gpu_counters_;
  PerfSamples perf_samples_;
  HeapProfiles heap_profiles_;
  IdMap<uint32_t, Sequence> sequences_;
  Sequence* latest_sequence_ = nullptr;  // A writer's packets come in long runs.
  uint32_t generations_ = 0;
  bool has_system_data_ = false;
};

}  // namespace tracepivot::perfetto
