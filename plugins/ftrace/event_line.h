// One event as the kernel and `trace-cmd report` print it. The tgid and the flags are optional:
//
//   task-tid (tgid) [cpu] flags seconds: event: details

#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace tracepivot::ftrace {

struct Task {
  std::string_view name;  // Empty if the kernel had forgotten it.
  int64_t tid = 0;
};

struct EventLine {
  Task task;
  std::optional<int64_t> tgid;
  uint32_t cpu = 0;
  int64_t time = 0;
  bool time_is_ticks = false;  // The trace clock was a counter, in no known unit.
  std::string_view event;
  std::string_view details;
};

std::optional<EventLine> ParseEventLine(std::string_view line);

// Both of these read the kernel's `key=value` layout and trace-cmd's "name:tid [priority]".

struct SwitchDetails {
  Task previous;
  std::string_view previous_state;  // "S", "R+"
  Task next;
  int64_t next_priority = 0;
};

std::optional<SwitchDetails> ParseSwitch(std::string_view details);
std::optional<Task> ParseWakeup(std::string_view details);

// The text after the last "key=" that starts a word, up to the next blank.
std::optional<std::string_view> FindValue(std::string_view details, std::string_view key);

}  // namespace tracepivot::ftrace
