// Decodes a track event, with the names, defaults and clocks that its writer's state gives it.

#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "plugins/perfetto/clocks.h"
#include "plugins/perfetto/event_args.h"
#include "plugins/perfetto/track_event.h"

namespace tracepivot::perfetto {

// The counter readings that ride on an event.
struct ExtraReadings {
  std::vector<uint64_t> uuids;
  std::vector<Number> values;
};

class TrackEventParser {
 public:
  TrackEventParser(TraceOutput& output, Clocks& clocks)
      : output_(output), clocks_(clocks), args_(output) {}

  // Null for an event that it has counted as skipped. All results last until the next call.
  TrackEvent* Parse(const ProtoField& message, Sequence& sequence,
                    const std::optional<int64_t>& time);
  [[nodiscard]] const ArgList& args() const { return arg_list_; }
  [[nodiscard]] const ExtraReadings& extras() const { return extras_; }
  [[nodiscard]] const ExtraReadings& real_extras() const { return real_extras_; }

 private:
  void Reset(const IncrementalState& state);
  void ReadField(const ProtoField& field, Sequence& sequence);
  void ReadRareField(const ProtoField& field, Sequence& sequence);
  void ReadLegacy(const ProtoField& message, IncrementalState& state);
  void SetInternedName(IncrementalState& state, uint64_t id);
  void ResolveName(IncrementalState& state, uint64_t id);
  void AddInternedCategory(IncrementalState& state, uint64_t id);
  void AddCategory(Code category);
  Code SliceCategory(Code category);
  void KeepProfilePart(const ProtoField& message, IncrementalState& state);

  TraceOutput& output_;
  Clocks& clocks_;
  EventArgs args_;
  StringPool categories_;  // As the file spells them, with commas between several.
  std::vector<std::optional<Code>> category_codes_;  // By code in `categories_`.

  // Of the event that is being read.
  TrackEvent event_;
  bool has_time_ = false;
  bool lacks_interned_data_ = false;
  std::optional<Code> category_;  // In `categories_`.
  ArgList arg_list_;
  ExtraReadings extras_;
  ExtraReadings real_extras_;
};

}  // namespace tracepivot::perfetto
