// Reads bundles of kernel events: scheduling, CPU frequency and idle state, memory, and markers.

#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/trace/atrace.h"
#include "core/trace/scheduler.h"
#include "plugins/perfetto/clocks.h"
#include "plugins/perfetto/rss_events.h"
#include "plugins/perfetto/trace_output.h"

namespace tracepivot::perfetto {

class FtraceEvents {
 public:
  FtraceEvents(Workspace& workspace, TraceOutput& output, Clocks& clocks);

  // The kernel's version decides what the bits of a thread's state mean.
  void ReadSystemInfo(const ProtoField& message);
  void ReadBundle(const ProtoField& message);
  void Finish() { rss_events_.Finish(); }

 private:
  void ReadEvent(const ProtoField& message);
  void ReadPayload(const ProtoField& payload, int64_t time, ThreadId thread);
  void ReadNewTask(const ProtoField& message, ThreadId parent);
  void ReadCompact(const ProtoField& message);

  int64_t Time(uint64_t timestamp) { return clocks_.Convert(clock_id_, timestamp + clock_shift_); }
  ThreadId NamedThread(int32_t tid, std::string_view name);
  [[nodiscard]] std::string StateLetters(uint64_t bits) const;

  TraceOutput& output_;
  Clocks& clocks_;
  Scheduler& scheduler_;
  AtraceReader atrace_;
  RssEvents rss_events_;
  bool has_old_states_ = true;  // Traces that do not name their kernel are old too.

  // Of the bundle that is being read.
  uint32_t cpu_ = 0;
  uint32_t clock_id_ = kBootClock;
  uint64_t clock_shift_ = 0;
};

}  // namespace tracepivot::perfetto
