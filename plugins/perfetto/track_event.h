// A track event that has been decoded, and no longer depends on its writer's state.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/storage/number.h"
#include "core/trace/flows.h"
#include "core/trace/slices.h"

namespace tracepivot::perfetto {

struct FlowEnd {
  uint64_t id = 0;
  Flows::Point point;  // Only its part in the flow is set.
};

// What an event has only if it stands for one of the JSON format.
struct LegacyFields {
  std::optional<int64_t> duration;
  std::optional<int32_t> pid;
  std::optional<int64_t> tid;
  std::string id;
  bool is_id_local = false;
  bool binds_to_enclosing = false;
  std::string profile_json;  // The args of a part of a V8 profile.
};

struct TrackEvent {
  char phase = 0;          // As in JSON: 'B', 'E', 'C' and so on.
  bool is_legacy = false;  // If not, `legacy` is empty.
  SliceEvent slice;
  std::optional<uint64_t> track_uuid;
  std::optional<ThreadId> thread;  // In place of a track.
  Number value;
  uint32_t generation = 0;
  std::vector<FlowEnd> flows;
  LegacyFields legacy;
};

}  // namespace tracepivot::perfetto
