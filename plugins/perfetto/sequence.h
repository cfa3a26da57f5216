// What one writer's packets may rely on from its earlier packets.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/scan/id_map.h"
#include "core/scan/proto_reader.h"
#include "core/trace/threads.h"

namespace tracepivot::perfetto {

struct Interned {
  std::string message;
  std::optional<uint32_t> resolved;  // The code, key, frame or stack that it has become.
  std::optional<Code> source;        // The line of a frame, or of a stack's leaf.
};

// All that is forgotten when the writer starts afresh, or when packets are lost.
struct IncrementalState {
  void Intern(const ProtoField& data);
  void Intern(uint32_t kind, const ProtoField& entry);
  void SetDefaults(const ProtoField& message);
  // `kind` is a field of InternedData. Null if there is none.
  Interned* Find(uint32_t kind, uint64_t id);

  uint32_t generation = 0;  // Differs for each sequence, and after each fresh start.
  IdMap<std::pair<uint32_t, uint64_t>, Interned> entries;
  // The `resolved` of event names, by id. Writers count those from 1, and nearly every event has
  // one. A list is far smaller than the map, so it stays in the processor's cache.
  std::vector<std::optional<Code>> name_codes;
  std::optional<uint64_t> thread_uuid;  // The track of the thread that was last described.

  uint32_t clock_id = 0;
  std::optional<uint64_t> track_uuid;
  std::vector<uint64_t> extra_uuids;
  std::vector<uint64_t> extra_real_uuids;
  std::string perf_defaults;  // The message that says what perf samples count.
};

// A clock that only one sequence uses, and its latest snapshot.
struct LocalClock {
  uint64_t unit_nanos = 1;
  bool is_incremental = false;
  uint64_t latest = 0;  // In nanoseconds, as is the rest.
  uint32_t reference_clock = 0;
  uint64_t to_reference = 0;  // Wraps.
};

struct Sequence {
  uint32_t id = 0;
  IncrementalState state;
  bool is_state_whole = false;
  IdMap<uint32_t, LocalClock> clocks;

  // From the thread descriptor of writers that predate tracks.
  std::optional<ThreadId> thread;
  uint64_t micros = 0;
  uint64_t cpu_micros = 0;
};

}  // namespace tracepivot::perfetto
