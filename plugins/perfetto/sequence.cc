#include "plugins/perfetto/sequence.h"

#include "plugins/perfetto/fields.h"

namespace tracepivot::perfetto {

void IncrementalState::Intern(const ProtoField& data) {
  for (const ProtoField& entry : data.fields()) Intern(entry.number, entry);
}

void IncrementalState::Intern(uint32_t kind, const ProtoField& entry) {
  const uint64_t id = ProtoMessage<interned_entry::kId>(entry)[interned_entry::kId].value;
  entries[{kind, id}] = {std::string(entry.bytes)};
  if (kind == interned::kEventName && id < name_codes.size()) {
    name_codes[static_cast<size_t>(id)].reset();
  }
}

[[gnu::flatten]] Interned* IncrementalState::Find(uint32_t kind, uint64_t id) {
  const auto found = entries.find({kind, id});
  return found == entries.end() ? nullptr : &found->second;
}

void IncrementalState::SetDefaults(const ProtoField& message) {
  const ProtoMessage<defaults::kClockId> all(message);
  clock_id = all[defaults::kClockId].uint32();
  perf_defaults = all[defaults::kPerfSample].bytes;
  track_uuid.reset();
  extra_uuids.clear();
  extra_real_uuids.clear();
  // TrackEventDefaults gives these fields the same numbers as TrackEvent does.
  for (const ProtoField& field : all[defaults::kTrackEvent].fields()) {
    if (field.number == track_event::kTrackUuid) track_uuid = field.value;
    if (field.number == track_event::kExtraUuid) field.AppendVarints(extra_uuids);
    if (field.number == track_event::kExtraRealUuid) field.AppendVarints(extra_real_uuids);
  }
}

}  // namespace tracepivot::perfetto
