// Makes tables by calling the builders, with no format in between.

#pragma once

#include <gmock/gmock.h>

#include <functional>
#include <string_view>
#include <vector>

#include "core/trace/atrace.h"
#include "core/trace/samples.h"
#include "core/trace/scheduler.h"
#include "tests/support/imported.h"

namespace tracepivot::test {

struct Builders {
  explicit Builders(ImportContext& context)
      : workspace(context.workspace()), file(context.file()) {}

  ThreadId Thread(int64_t tid = 1, int64_t pid = 1) {
    return threads.Thread(threads.Process(file.id, {pid}), {tid});
  }
  ThreadId Kernel(int64_t tid) { return threads.KernelThread(file.id, tid); }
  SliceEvent At(int64_t time, std::string_view name = "", int64_t tid = 1) {
    SliceEvent event{.thread = Thread(tid), .time = time};
    if (!name.empty()) event.name = slices.Name(name);
    return event;
  }
  SliceEvent OnTrack(std::string_view key, int64_t time, std::string_view name = "") {
    SliceEvent event = At(time, name);
    event.track = slices.Track(threads.process(event.thread), key);
    return event;
  }
  void Slice(std::string_view name, int64_t start, int64_t end, int64_t tid = 1) {
    slices.Complete(At(start, name, tid), end - start);
  }

  Workspace& workspace;
  SourceFile& file;
  Threads& threads = workspace.Source<Threads>();
  Slices& slices = workspace.Source<Slices>();
  Counters& counters = workspace.Source<Counters>();
  Samples& samples = workspace.Source<Samples>();
  Scheduler& scheduler = workspace.Source<Scheduler>();
};

using Script = std::function<void(Builders&)>;

// Runs the script once for each file.
Imported Built(const Script& script, std::optional<TimeRange> range = std::nullopt,
               const std::vector<TestFile>& files = {{"test", "x"}});

}  // namespace tracepivot::test
