#include "plugins/perfetto/event_args.h"

#include <algorithm>
#include <vector>

#include "core/base/numbers.h"
#include "core/trace/text_forms.h"
#include "plugins/perfetto/fields.h"

namespace tracepivot::perfetto {
namespace {

constexpr int kMaxDepth = 32;

constexpr DiagnosticKind kTooDeep{"args_too_deep",
                                  "Args nested past the limit of 32 levels were left out."};

constexpr DiagnosticKind kTooManyKeys{
    "too_many_arg_keys", "Args past the limit of 100,000 distinct keys in one file were skipped."};
constexpr DiagnosticKind kUnreadFields{
    "unread_event_fields", "Most typed arguments of events are not read.", Severity::kNote};

std::string Quoted(std::string_view text) {
  return Concat('"', ReplaceAll(ReplaceAll(text, "\\", "\\\\"), "\"", "\\\""), '"');
}

}  // namespace

EventArgs::Part EventArgs::PartOf(const ProtoField& field, Layout layout) {
  using enum Part;
  // By field number.
  static constexpr std::array kOfAnnotation = {kOther, kOther, kBoolean, kUnsigned, kInteger,
                                               kReal,  kText,  kPointer, kNested,   kJson,
                                               kOther, kEntry, kElement};
  static constexpr std::array kOfNested = {kOther,   kOther, kOther,   kEntry, kElement,
                                           kInteger, kReal,  kBoolean, kText};
  if (layout == Layout::kNested) {
    return field.number < kOfNested.size() ? kOfNested[field.number] : kOther;
  }
  if (field.number == annotation::kTextId) return kTextId;
  return field.number < kOfAnnotation.size() ? kOfAnnotation[field.number] : kOther;
}

[[gnu::noinline]] std::string EventArgs::NameOf(const ProtoField& entry) {
  for (const ProtoField& field : entry.fields()) {
    if (field.number == annotation::kName) return std::string(output_.Text(field));
    if (field.number != annotation::kNameId) continue;
    if (const auto name = output_.InternedText(*state_, interned::kAnnotationName, field.value)) {
      return std::string(*name);
    }
  }
  return std::string(kUnknownName);
}

[[gnu::always_inline]] inline ArgKey EventArgs::KeyOf(const ProtoField& entry,
                                                      const ProtoField& first) {
  if (first.number == annotation::kName) return Key(output_.Text(first));
  Interned* name = first.number == annotation::kNameId
                       ? state_->Find(interned::kAnnotationName, first.value)
                       : nullptr;
  if (name == nullptr) return Key(NameOf(entry));
  if (!name->resolved) name->resolved = Key(NameOf(entry));
  return *name->resolved;
}

template <typename OnEntry>
void EventArgs::ForEachEntry(const ProtoField& value, Layout layout, OnEntry on_entry) {
  // A NestedValue lists its keys apart from its values.
  auto key = value.fields().begin();
  for (const ProtoField& field : value.fields()) {
    if (PartOf(field, layout) != Part::kEntry) continue;
    if (layout == Layout::kAnnotation) {
      on_entry(NameOf(field), field);
      continue;
    }
    while (key != ProtoFields::end() && (*key).number != nested::kKey) ++key;
    if (key == ProtoFields::end()) return;
    on_entry(std::string(output_.Text(*key)), field);
    ++key;
  }
}

std::string EventArgs::TextOf(const ProtoField& field, Part part) {
  switch (part) {
    case Part::kBoolean:
      return field.value != 0 ? "true" : "false";
    case Part::kInteger:
      return Concat(field.int64());
    case Part::kUnsigned:
      return std::to_string(field.value);
    case Part::kReal:
      return Cell::Real(field.real()).is_null() ? "null" : RealToText(field.real());
    case Part::kPointer:
      return HexText(field.value);
    case Part::kTextId:
      return std::string(output_.InternedText(*state_, interned::kAnnotationText, field.value)
                             .value_or(kUnknownName));
    default:
      return std::string(output_.Text(field));
  }
}

std::string EventArgs::Spell(const ProtoField& value, Layout layout, int depth) {
  if (depth > kMaxDepth) {
    output_.input.Count(kTooDeep);
    return "null";
  }
  std::vector<std::string> items;
  for (const ProtoField& field : value.fields()) {
    const Part part = PartOf(field, layout);
    if (part == Part::kOther || part == Part::kEntry) continue;
    if (part == Part::kNested) return Spell(field, Layout::kNested, depth + 1);
    if (part == Part::kElement) {
      items.push_back(Spell(field, layout, depth + 1));
      continue;
    }
    const bool is_text = part == Part::kText || part == Part::kTextId || part == Part::kPointer;
    return is_text ? Quoted(TextOf(field, part)) : TextOf(field, part);
  }
  if (!items.empty()) return Concat('[', Join(items, ","), ']');
  ForEachEntry(value, layout, [&](const std::string& name, const ProtoField& entry) {
    items.push_back(Concat(Quoted(name), ':', Spell(entry, layout, depth + 1)));
  });
  return Concat('{', Join(items, ","), '}');
}

std::string EventArgs::AsJson(const ProtoField& event, IncrementalState& state) {
  state_ = &state;
  std::vector<std::string> members;
  for (const ProtoField& field : event.fields()) {
    if (field.number != track_event::kAnnotation) continue;
    members.push_back(Concat(Quoted(NameOf(field)), ':', Spell(field, Layout::kAnnotation, 0)));
  }
  return Concat('{', Join(members, ","), '}');
}

[[gnu::always_inline]] inline bool EventArgs::AddSimple(ArgKey key, const ProtoField& field,
                                                        Part part) {
  if (part == Part::kInteger) {
    list_->AddInteger(key, field.int64());
  } else if (part == Part::kText) {
    list_->AddText(key, output_.Text(field));
  } else if (part == Part::kBoolean) {
    list_->AddBoolean(key, field.value != 0);
  } else if (part == Part::kReal) {
    list_->AddReal(key, field.real());
  } else {
    return false;
  }
  return true;
}

void EventArgs::ReadAnnotation(const ProtoField& entry, IncrementalState& state, ArgList& list) {
  state_ = &state;
  list_ = &list;
  // Writers put the name first, and the value next.
  std::string_view rest(entry.bytes.data(), entry.bytes.size());
  ProtoField name;
  ProtoField value;
  if (TakeField(rest, name) != ProtoStep::kField) name = {};
  const ArgKey key = KeyOf(entry, name);
  const bool is_pair = PartOf(name, Layout::kAnnotation) == Part::kOther &&
                       TakeField(rest, value) == ProtoStep::kField;
  if (is_pair && AddSimple(key, value, PartOf(value, Layout::kAnnotation))) return;
  AddValue(key, entry, Layout::kAnnotation, 0);
}

void EventArgs::AddValue(ArgKey key, const ProtoField& value, Layout layout, int depth) {
  if (depth > kMaxDepth) return output_.input.Count(kTooDeep);
  for (const ProtoField& field : value.fields()) {
    switch (const Part part = PartOf(field, layout)) {
      case Part::kOther:
        continue;
      case Part::kBoolean:
      case Part::kReal:
      case Part::kInteger:
      case Part::kText:
        AddSimple(key, field, part);
        return;
      case Part::kUnsigned:
        if (field.int64() >= 0) return list_->AddInteger(key, field.int64());
        [[fallthrough]];  // Such a number is a hash or an id, whose every digit matters.
      case Part::kTextId:
      case Part::kPointer:
        return list_->AddText(key, TextOf(field, part));
      case Part::kJson:
        return AddJson(key, field.bytes);
      case Part::kNested:
        return AddValue(key, field, Layout::kNested, depth + 1);
      case Part::kElement:
        return list_->AddText(key, Spell(value, layout, depth));
      case Part::kEntry:
        return ForEachEntry(value, layout, [&](const std::string& name, const ProtoField& entry) {
          AddValue(Key(key, name), entry, layout, depth + 1);
        });
    }
  }
}

void EventArgs::AddJson(ArgKey key, std::string_view text) {
  if (text.starts_with('{')) {
    Diagnostics problems;
    JsonStream stream(JsonLayout::kSequence, *this, problems);
    json_path_ = output_.slices.args().name(key);
    const Status fed = stream.Feed(text);
    stream.Finish();
    if (fed && problems.list().empty()) return;
  }
  list_->AddText(key, output_.input.Text(text));
}

bool EventArgs::ReadRecord(JsonReader& json) {
  json.ReadLeaves(json_keys_, JsonKeys::kRoot, [this](JsonKey leaf, JsonValue value) {
    using enum JsonValue::Type;
    if (value.type == kNull) return;
    if (leaf == JsonKeys::kOverflow) return output_.input.Count(kTooManyKeys);
    const ArgKey key = Key(Concat(json_path_, '.', json_keys_.Path(leaf)));
    if (value.type == kBoolean) return list_->AddBoolean(key, value.integer != 0);
    if (value.type == kInteger) return list_->AddInteger(key, value.integer);
    if (value.type != kReal) return list_->AddText(key, value.text);
    if (const std::optional<double> real = ParseReal(value.text)) list_->AddReal(key, *real);
  });
  return true;
}

void EventArgs::AddText(std::string_view path, const ProtoField& text) {
  if (text) list_->AddText(Key(path), output_.Text(text));
}

void EventArgs::AddLocation(std::string_view path, const ProtoField& location) {
  const ProtoMessage<source_location::kLine> place(location);
  AddText(Concat(path, ".file_name"), place[source_location::kFile]);
  AddText(Concat(path, ".function_name"), place[source_location::kFunction]);
  if (const ProtoField& line = place[source_location::kLine]) {
    list_->AddInteger(Key(Concat(path, ".line_number")), line.int64());
  }
}

void EventArgs::ReadTyped(const ProtoField& field, IncrementalState& state, ArgList& list) {
  state_ = &state;
  list_ = &list;
  const auto member = [&field](uint32_t number) { return ProtoMessage<3>(field)[number]; };
  const auto location = [&](const ProtoField& id) {
    return output_.InternedMessage(state, interned::kSourceLocation, id.value);
  };
  switch (field.number) {
    case track_event::kSourceLocation:
      return AddLocation("source", field);
    case track_event::kSourceLocationId:
      return AddLocation("source", location(field));
    case track_event::kTaskExecution:
      return AddLocation("task.posted_from", location(member(task_execution::kPostedFromId)));
    case track_event::kLogMessage: {
      AddLocation("source", location(member(log_message::kSourceLocationId)));
      const uint64_t body_id = member(log_message::kBodyId).value;
      const auto body = output_.InternedText(state, interned::kLogBody, body_id);
      if (body) list.AddText(Key("log_message"), *body);
      return;
    }
    case track_event::kUserEvent:
      return AddText("user_action", member(chrome_args::kName));
    case track_event::kKeyedService:
      return AddText("keyed_service", member(chrome_args::kName));
    case track_event::kMojoEvent:
      AddText("mojo_interface", member(chrome_args::kName));
      return AddText("mojo_interface", member(chrome_args::kMojoInterface));
    default:
      return output_.input.Count(kUnreadFields);
  }
}

}  // namespace tracepivot::perfetto
