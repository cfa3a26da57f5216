// The kernel's `rss_stat` events, as memory counters of processes. A process is known only when
// the whole trace has been read, so the events wait until then.

#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "plugins/perfetto/trace_output.h"

namespace tracepivot::perfetto {

class RssEvents {
 public:
  explicit RssEvents(TraceOutput& output) : output_(output) {}

  // `payload` is either form of the event, which `thread` caused.
  void Read(const ProtoField& payload, int64_t time, ThreadId thread);
  void Finish();

 private:
  struct Change {
    int64_t time = 0;
    int64_t bytes = 0;
    uint64_t offset = 0;
    uint32_t kind = 0;
    uint32_t address_space = 0;
    std::optional<ThreadId> owner;  // None if the thread changed another's memory.
  };

  TraceOutput& output_;
  std::vector<Change> changes_;
};

}  // namespace tracepivot::perfetto
