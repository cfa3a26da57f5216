// Reads the markers that Android and others write to the kernel's trace: `B|pid|name`, `E`, async
// `S`/`F` and `G`/`H`, instants `I` and `N`, and counters `C`.

#pragma once

#include <cstdint>
#include <string_view>

#include "core/trace/counters.h"
#include "core/trace/slices.h"

namespace tracepivot {

class AtraceReader {
 public:
  explicit AtraceReader(Workspace& workspace);

  // `thread` is the Threads::KernelThread() that wrote the text, which may be any bytes. Text that
  // is no marker becomes an instant, so the caller has nothing to count.
  void Read(ThreadId thread, int64_t time, std::string_view text, uint64_t offset);

 private:
  bool ReadMarker(SliceEvent event, std::string_view text);
  bool ReadAsync(char phase, SliceEvent event, ProcessId process, std::string_view fields);
  bool ReadCounter(const SliceEvent& event, ProcessId process, std::string_view fields);

  Threads& threads_;
  Slices& slices_;
  Counters& counters_;
};

}  // namespace tracepivot
