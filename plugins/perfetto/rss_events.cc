#include "plugins/perfetto/rss_events.h"

#include <algorithm>
#include <array>

#include "core/base/hash_map.h"
#include "plugins/perfetto/fields.h"

namespace tracepivot::perfetto {
namespace {

constexpr auto kKindNames = std::to_array<std::string_view>(
    {"mem.rss.file", "mem.rss.anon", "mem.swap", "mem.rss.shmem", "mem.unreclaimable"});

constexpr DiagnosticKind kUnplaced{
    "unplaced_memory_event",
    "Changes of memory whose process, kind or size the trace does not tell were skipped.",
    Severity::kNote};

// The two forms number their fields differently.
struct Layout {
  uint32_t kind;
  uint32_t bytes;
  uint32_t is_own;
  uint32_t address_space;
};
constexpr Layout kPlain{1, 2, 3, 4};
constexpr Layout kThrottled{2, 4, 1, 3};

}  // namespace

void RssEvents::Read(const ProtoField& payload, int64_t time, ThreadId thread) {
  const ProtoMessage event(payload);
  const Layout layout = payload.number == ftrace::kRssStat ? kPlain : kThrottled;
  // Old kernels report a thread's own memory only, and do not say so.
  const bool is_own = !event[layout.address_space] || event[layout.is_own].value != 0;
  changes_.push_back({.time = time,
                      .bytes = event[layout.bytes].int64(),
                      .offset = output_.input.offset(),
                      .kind = event[layout.kind].uint32(),
                      .address_space = event[layout.address_space].uint32(),
                      .owner = is_own ? std::optional(thread) : std::nullopt});
}

void RssEvents::Finish() {
  Threads& threads = output_.threads;
  const ProcessId unknown = threads.process(output_.whole_file);
  std::ranges::stable_sort(changes_, {}, &Change::time);
  HashMap<uint32_t, ProcessId> owners;  // By address space.
  for (const Change& change : changes_) {
    ProcessId& process = owners.try_emplace(change.address_space, unknown).first->second;
    if (change.owner) process = threads.process(*change.owner);
    const std::string_view name = EnumName(kKindNames, change.kind);
    if (process == unknown || name.empty() || change.bytes < 0) {
      threads.file(output_.whole_file).diagnostics.Count(kUnplaced, change.offset);
      continue;
    }
    const SeriesId series = output_.counters.Series({threads.WholeProcess(process), name, "bytes"});
    output_.counters.Add(series, change.time, change.bytes, change.offset);
  }
}

}  // namespace tracepivot::perfetto
