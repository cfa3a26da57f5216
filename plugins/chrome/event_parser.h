// Reads the JSON of one trace event into its fields, whatever their order.

#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "core/scan/json_reader.h"
#include "core/trace/args.h"
#include "core/trace/threads.h"

namespace tracepivot::chrome {

// The fields that most events lack.
struct EventIds {
  std::string_view id;  // Pairs async events, flows and profile chunks, and tells counters apart.
  std::string_view scope;
  std::string_view bind_id;  // Of a flow that starts or ends at the event's own slice.
  bool is_local = false;     // Whether `id` holds within the process only.
  bool flow_in = false;
  bool flow_out = false;
  bool binds_to_enclosing = false;
};

// Times are nanoseconds. Texts last until the next event.
struct Event {
  char phase = 0;  // 0 if it has none, or one that is not a single letter.
  bool is_empty = true;
  std::optional<std::string_view> name;
  std::optional<std::string_view> category;
  TaskId pid;
  TaskId tid;
  std::optional<int64_t> time;
  std::optional<int64_t> duration;
  std::optional<int64_t> cpu_clock;
  std::optional<int64_t> cpu_duration;
  const char* args_position = nullptr;  // For JsonReader::ReadAgain().
  EventIds ids;
};

class EventParser {
 public:
  explicit EventParser(ArgStore& store);

  // The event must be an object. The results hold only if `json` is ok() afterwards.
  const Event& Parse(JsonReader& json);
  [[nodiscard]] const ArgList& args() const { return args_; }
  // How many of the event's args were left out, because the file has too many distinct keys.
  [[nodiscard]] int64_t lost_args() const { return lost_args_; }

 private:
  void ReadField(JsonKey key, JsonReader& json);
  void ReadRareField(JsonKey key, JsonReader& json);
  void ReadArgs(JsonReader& json);
  void AddArg(ArgKey key, const JsonValue& value);
  ArgKey NameArg(JsonKey key);

  ArgStore& store_;
  JsonKeys keys_;
  // Apart from `keys_`, so that args with endless keys cannot crowd out an event's own.
  JsonKeys arg_keys_;
  std::vector<ArgKey> arg_of_key_;
  Event event_;
  ArgList args_;
  int64_t lost_args_ = 0;
};

}  // namespace tracepivot::chrome
