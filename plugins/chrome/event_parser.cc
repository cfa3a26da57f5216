#include "plugins/chrome/event_parser.h"

#include <algorithm>
#include <array>

#include "core/base/numbers.h"

namespace tracepivot::chrome {
namespace {

enum EventKey : JsonKey {
  kPhase = JsonKeys::kFirst,
  kName,
  kCategory,
  kPid,
  kTid,
  kTime,
  kDuration,
  kCpuClock,
  kCpuDuration,
  kArgs,
  kId,
  kId2,
  kScope,
  kBindId,
  kBindPoint,
  kFlowIn,
  kFlowOut,
  kLocalId,  // This and the next are inside `id2`.
  kGlobalId,
};
constexpr std::array kKeyNames = {"ph",    "name",    "cat",  "pid",     "tid",     "ts",
                                  "dur",   "tts",     "tdur", "args",    "id",      "id2",
                                  "scope", "bind_id", "bp",   "flow_in", "flow_out"};
static_assert(kKeyNames.size() == kLocalId - kPhase);

constexpr ArgKey kUnnamed = ~ArgKey{0};

[[gnu::noinline]] char ReadUnusualPhase(JsonReader& json) {
  const std::string_view phase = json.ReadText();
  return phase.size() == 1 ? phase.front() : '\0';
}

// The text "12" and the number 12 are one task.
[[gnu::noinline]] TaskId ReadUnusualTaskId(JsonReader& json) {
  const JsonValue value = json.Read();
  if (value.type == JsonValue::Type::kInteger) return {value.integer};
  // Tools that pass a trace through a data frame turn 12 into 12.0.
  if (value.type == JsonValue::Type::kReal && value.text.ends_with(".0")) {
    const std::optional<int64_t> whole = ParseInteger(value.text.substr(0, value.text.size() - 2));
    if (whole) return {whole};
  }
  const bool is_padded = value.text.size() > 1 && value.text.starts_with('0');
  const std::optional<int64_t> number = is_padded ? std::nullopt : ParseInteger(value.text);
  return number ? TaskId{number} : TaskId{.text = value.text};
}

// These two fill their result in place, since in Wasm it would be returned through memory.
void ReadTaskId(JsonReader& json, TaskId& id) {
  if (int64_t number = 0; json.TakeSmallInteger(number)) {
    id.number = number;
    id.text = {};
  } else {
    id = ReadUnusualTaskId(json);
  }
}

void ReadLabel(JsonReader& json, std::optional<std::string_view>& label) {
  const bool is_string = json.Peek() == '"';
  const std::string_view text = json.ReadText();
  label.reset();
  if (is_string || !text.empty()) label.emplace(text.data(), text.size());
}

// Such a number is an id or an address, which a real would merge with its neighbours.
bool IsUnsigned64(std::string_view number) {
  constexpr size_t kMostDigits = 20;
  return number.size() <= kMostDigits && std::ranges::all_of(number, IsDigit);
}

// Assigning an empty event would fill its memory, which in Wasm is a call out of the module.
void Reset(Event& event) {
  event.phase = 0;
  event.is_empty = true;
  event.name.reset();
  event.category.reset();
  for (TaskId* id : {&event.pid, &event.tid}) {
    id->number.reset();
    id->text = {};
  }
  event.time.reset();
  event.duration.reset();
  event.cpu_clock.reset();
  event.cpu_duration.reset();
  event.args_position = nullptr;
  event.ids = {};
}

}  // namespace

EventParser::EventParser(ArgStore& store) : store_(store) {
  for (const char* name : kKeyNames) keys_.Child(JsonKeys::kRoot, name);
  keys_.Child(kId2, "local");
  keys_.Child(kId2, "global");
}

const Event& EventParser::Parse(JsonReader& json) {
  Reset(event_);
  args_.Clear();
  lost_args_ = 0;
  json.ReadObject(keys_, JsonKeys::kRoot,
                  [&] [[gnu::always_inline]] (JsonKey key) { ReadField(key, json); });
  return event_;
}

// Flattened, because in Wasm each call passes its result through memory.
[[gnu::flatten, gnu::always_inline]] inline void EventParser::ReadField(JsonKey key,
                                                                        JsonReader& json) {
  event_.is_empty = false;
  switch (key) {
    case kPhase:
      if (!json.TakeOneLetter(event_.phase)) event_.phase = ReadUnusualPhase(json);
      break;
    case kName:
      ReadLabel(json, event_.name);
      break;
    case kCategory:
      ReadLabel(json, event_.category);
      break;
    case kPid:
      ReadTaskId(json, event_.pid);
      break;
    case kTid:
      ReadTaskId(json, event_.tid);
      break;
    case kTime:
      event_.time = json.ReadThousandths();
      break;
    case kDuration:
      event_.duration = json.ReadThousandths();
      break;
    case kCpuClock:
      event_.cpu_clock = json.ReadThousandths();
      break;
    case kCpuDuration:
      event_.cpu_duration = json.ReadThousandths();
      break;
    case kArgs:
      ReadArgs(json);
      break;
    default:
      ReadRareField(key, json);
  }
}

[[gnu::noinline]] void EventParser::ReadRareField(JsonKey key, JsonReader& json) {
  EventIds& ids = event_.ids;
  switch (key) {
    case kId:
      ids.id = json.ReadText();
      break;
    case kId2:
      json.ReadObject(keys_, kId2, [&](JsonKey kind) {
        if (kind != kLocalId && kind != kGlobalId) return json.Skip();
        ids.id = json.ReadText();
        ids.is_local = kind == kLocalId;
      });
      break;
    case kScope:
      ids.scope = json.ReadText();
      break;
    case kBindId:
      ids.bind_id = json.ReadText();
      break;
    case kBindPoint:
      ids.binds_to_enclosing = json.ReadText() == "e";
      break;
    case kFlowIn:
      ids.flow_in = json.Read().integer != 0;
      break;
    case kFlowOut:
      ids.flow_out = json.Read().integer != 0;
      break;
    default:
      json.Skip();
  }
}

[[gnu::noinline]] void EventParser::ReadArgs(JsonReader& json) {
  if (json.Peek() != '{') {
    // Chrome writes "__stripped__" here, and some languages write an empty object as a list.
    const JsonValue value = json.Read();
    if (value.text != "[]" && !value.text.empty()) AddArg(store_.Key("value"), value);
    return;
  }
  event_.args_position = json.position();
  json.ReadLeaves(
      arg_keys_, JsonKeys::kRoot, [&] [[gnu::always_inline]] (JsonKey key, const JsonValue& value) {
        if (key == JsonKeys::kOverflow) {
          ++lost_args_;
        } else {
          const bool is_named = key < arg_of_key_.size() && arg_of_key_[key] != kUnnamed;
          AddArg(is_named ? arg_of_key_[key] : NameArg(key), value);
        }
      });
}

ArgKey EventParser::NameArg(JsonKey key) {
  arg_of_key_.resize(arg_keys_.size(), kUnnamed);
  return arg_of_key_[key] = store_.Key(arg_keys_.Path(key));
}

[[gnu::always_inline]] inline void EventParser::AddArg(ArgKey key, const JsonValue& value) {
  switch (value.type) {
    case JsonValue::Type::kNull:
      return;
    case JsonValue::Type::kBoolean:
      return args_.AddBoolean(key, value.integer != 0);
    case JsonValue::Type::kInteger:
      return args_.AddInteger(key, value.integer);
    case JsonValue::Type::kReal:
      if (IsUnsigned64(value.text)) return args_.AddText(key, value.text);
      return args_.AddReal(key, ParseReal(value.text).value_or(__builtin_nan("")));
    case JsonValue::Type::kText:
    case JsonValue::Type::kNested:
      return args_.AddText(key, value.text);
  }
}

}  // namespace tracepivot::chrome
