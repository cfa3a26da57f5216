// Turns a track event's debug annotations, and its commonest typed fields, into args. As in JSON
// traces, a dictionary's keys are joined by dots and an array is one text.

#pragma once

#include <string>
#include <string_view>

#include "core/scan/json_stream.h"
#include "plugins/perfetto/trace_output.h"

namespace tracepivot::perfetto {

class EventArgs final : private JsonHandler {
 public:
  explicit EventArgs(TraceOutput& output) : output_(output) {}

  void ReadAnnotation(const ProtoField& entry, IncrementalState& state, ArgList& list);
  // Takes any other field of a track event, and counts those that hold no args.
  void ReadTyped(const ProtoField& field, IncrementalState& state, ArgList& list);

  // The annotations of a track event, as the `args` of a JSON trace.
  std::string AsJson(const ProtoField& event, IncrementalState& state);

 private:
  // Annotations and the older NestedValue number their fields differently.
  enum class Layout : uint8_t { kAnnotation, kNested };
  enum class Part : uint8_t {
    kOther,
    kBoolean,
    kInteger,
    kUnsigned,
    kReal,
    kText,
    kTextId,
    kPointer,
    kJson,
    kNested,
    kEntry,
    kElement,
  };

  static Part PartOf(const ProtoField& field, Layout layout);
  // Calls `on_entry(name, entry)` for each entry of a dictionary.
  template <typename OnEntry>
  void ForEachEntry(const ProtoField& value, Layout layout, OnEntry on_entry);
  std::string NameOf(const ProtoField& entry);
  // `first` is the entry's first field.
  ArgKey KeyOf(const ProtoField& entry, const ProtoField& first);
  std::string TextOf(const ProtoField& field, Part part);
  // False for a part that is none of the commonest: a boolean, a signed number or a plain text.
  bool AddSimple(ArgKey key, const ProtoField& field, Part part);

  // These go no deeper than a small limit.
  void AddValue(ArgKey key, const ProtoField& value, Layout layout, int depth);
  std::string Spell(const ProtoField& value, Layout layout, int depth);

  void AddJson(ArgKey key, std::string_view text);
  bool ReadRecord(JsonReader& json) override;
  void AddText(std::string_view path, const ProtoField& text);
  void AddLocation(std::string_view path, const ProtoField& location);
  ArgKey Key(std::string_view path) { return output_.slices.args().Key(path); }
  ArgKey Key(ArgKey parent, std::string_view name) {
    return Key(Concat(output_.slices.args().name(parent), '.', name));
  }

  TraceOutput& output_;
  JsonKeys json_keys_;
  // Of the call that is under way.
  IncrementalState* state_ = nullptr;
  ArgList* list_ = nullptr;
  std::string json_path_;
};

}  // namespace tracepivot::perfetto
