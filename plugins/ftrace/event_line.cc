#include "plugins/ftrace/event_line.h"

#include <bit>

#include "core/base/numbers.h"
#include "core/scan/words.h"

namespace tracepivot::ftrace {
namespace {

constexpr int64_t kMaxCpu = 65'535;
// Names have 15 bytes, or a few dozen where a tool has filled them in.
constexpr size_t kMaxBytesBeforeEvent = 512;

// Reads "name-12" or "name:12".
std::optional<Task> ParseTask(std::string_view text, char separator) {
  DropTrailingBlanks(text);
  size_t end = text.size();
  while (end > 0 && IsDigit(text[end - 1])) --end;
  std::string_view digits = text.substr(end);
  const std::optional<int64_t> tid = TakeInteger(digits);
  if (!tid || end == 0 || text[end - 1] != separator) return std::nullopt;
  // The padding is up to 16 blanks, so it is worth a search by blocks.
  const size_t start = FindFirst(text, [](auto c) { return c != ' ' && c != '\t'; });
  const std::string_view name = text.substr(start, end - 1 - start);
  return Task{name == "<...>" ? std::string_view() : name, *tid};
}

// Takes "[003]", "[003] d..2" or the latency format's "3d..2" off the end.
std::optional<int64_t> TakeCpu(std::string_view& text) {
  std::string_view word = TakeLastWord(text);
  if (word.ends_with(']')) return BracketedInteger(word);
  DropTrailingBlanks(text);
  if (text.ends_with(']')) return BracketedInteger(TakeLastWord(text));
  const std::optional<int64_t> cpu = TakeInteger(word);
  return word.size() >= 4 && word.contains('.') ? cpu : std::nullopt;
}

// Takes "(  611)" or "(-----)" off the end.
std::optional<int64_t> TakeTgid(std::string_view& text) {
  DropTrailingBlanks(text);
  const size_t open = text.ends_with(')') ? FindLastByte(text, '(') : kNotFound;
  if (open == kNotFound) return std::nullopt;
  std::string_view inside = text.substr(open + 1);
  text = text.substr(0, open);
  DropLeadingBlanks(inside);
  return TakeInteger(inside);
}

// Reads all that comes before the time's colon.
bool ReadContext(std::string_view text, EventLine& line) {
  const std::string_view stamp = TakeLastWord(text);
  std::optional<int64_t> time = ParseSeconds(stamp);
  line.time_is_ticks = !time;
  if (!time) time = ParseInteger(stamp);
  if (!time || *time < 0) return false;
  const std::optional<int64_t> cpu = TakeCpu(text);
  if (!cpu || *cpu < 0 || *cpu > kMaxCpu) return false;
  line.tgid = TakeTgid(text);
  const std::optional<Task> task = ParseTask(text, '-');
  if (!task) return false;
  line.task = *task;
  line.cpu = static_cast<uint32_t>(*cpu);
  line.time = *time;
  return true;
}

// Takes "name KEY12", where the name may hold anything. `key` is such as " prev_pid=".
template <size_t Size>
std::optional<Task> TakeKeyedTask(std::string_view& text, const char (&key)[Size]) {
  for (size_t at = FindByte(text, ' '); at != kNotFound; at = FindByte(text, ' ', at + 1)) {
    std::string_view rest = text.substr(at);
    if (!TakePrefix(rest, key)) continue;
    if (const std::optional<int64_t> tid = TakeInteger(rest)) {
      const Task task{text.substr(0, at), *tid};
      text = rest;
      return task;
    }
  }
  return std::nullopt;
}

// Takes "name:12 [120]".
std::optional<Task> TakeShortTask(std::string_view& text, int64_t& priority) {
  const std::string_view head = text.substr(0, kMaxBytesBeforeEvent);
  for (size_t at = FindByte(head, '['); at != kNotFound; at = FindByte(head, '[', at + 1)) {
    std::string_view rest = text.substr(at + 1);
    const std::optional<int64_t> number = TakeInteger(rest);
    if (!number || !TakePrefix(rest, "]")) continue;
    if (const std::optional<Task> task = ParseTask(text.substr(0, at), ':')) {
      priority = *number;
      text = rest;
      return task;
    }
  }
  return std::nullopt;
}

// Raw output has the state's bits. Kernels agree on the low ones, and mark preemption with some
// higher bit alone.
std::string_view StateLetters(std::string_view state) {
  std::string_view digits = state;
  const std::optional<int64_t> bits = TakeInteger(digits);
  if (!bits) return state;
  if (*bits == 0) return "R";
  const int lowest = std::countr_zero(static_cast<uint64_t>(*bits));
  return lowest < 8 ? std::string_view("SDTtXZxI").substr(lowest, 1) : "R+";
}

std::optional<SwitchDetails> ParseKeyedSwitch(std::string_view text) {
  const std::optional<Task> previous = TakeKeyedTask(text, " prev_pid=");
  if (!previous || !TakePrefix(text, " prev_prio=") || !TakeInteger(text)) return std::nullopt;
  if (!TakePrefix(text, " prev_state=")) return std::nullopt;
  const std::string_view state = StateLetters(TakeWord(text));
  TakePrefix(text, " ==>");  // Raw output has no arrow.
  if (!TakePrefix(text, " next_comm=")) return std::nullopt;
  const std::optional<Task> next = TakeKeyedTask(text, " next_pid=");
  if (!next || !TakePrefix(text, " next_prio=")) return std::nullopt;
  const std::optional<int64_t> priority = TakeInteger(text);
  if (!priority) return std::nullopt;
  return SwitchDetails{*previous, state, *next, *priority};
}

std::optional<SwitchDetails> ParseShortSwitch(std::string_view text) {
  int64_t priority = 0;
  const std::optional<Task> previous = TakeShortTask(text, priority);
  const std::string_view state = TakeWord(text);
  if (!previous || !TakePrefix(text, " ==> ")) return std::nullopt;
  const std::optional<Task> next = TakeShortTask(text, priority);
  if (!next) return std::nullopt;
  return SwitchDetails{*previous, state, *next, priority};
}

}  // namespace

std::optional<EventLine> ParseEventLine(std::string_view line) {
  EventLine parsed;
  // A task's name may hold colons too, so each is tried as the time's.
  const std::string_view head = line.substr(0, kMaxBytesBeforeEvent);
  size_t colon = FindByte(head, ':');
  while (colon != kNotFound && !ReadContext(head.substr(0, colon), parsed)) {
    colon = FindByte(head, ':', colon + 1);
  }
  if (colon == kNotFound) return std::nullopt;

  line.remove_prefix(colon + 1);
  DropLeadingBlanks(line);
  // The function tracer and system calls have no colon: "sys_read(fd: 3)", "f <-caller".
  const size_t end = FindFirst(line, [](auto c) { return c == ':' || c == ' ' || c == '('; });
  parsed.event = line.substr(0, end);
  if (parsed.event.empty()) return std::nullopt;
  line.remove_prefix(parsed.event.size());
  TakePrefix(line, ":");
  DropLeadingBlanks(line);
  DropTrailingBlanks(line);
  parsed.details = line;
  return parsed;
}

std::optional<SwitchDetails> ParseSwitch(std::string_view details) {
  TakePrefix(details, "[FAILED TO PARSE] ");  // trace-cmd then prints the raw fields.
  return TakePrefix(details, "prev_comm=") ? ParseKeyedSwitch(details) : ParseShortSwitch(details);
}

std::optional<Task> ParseWakeup(std::string_view details) {
  TakePrefix(details, "[FAILED TO PARSE] ");
  if (TakePrefix(details, "comm=")) {
    const std::optional<Task> task = TakeKeyedTask(details, " pid=");
    return details.empty() ? std::nullopt : task;  // More must follow, or the tid may be cut.
  }
  int64_t priority = 0;
  return TakeShortTask(details, priority);
}

std::optional<std::string_view> FindValue(std::string_view details, std::string_view key) {
  while (!details.empty()) {
    const std::string_view word = TakeLastWord(details);
    if (word.size() > key.size() && word[key.size()] == '=' && word.starts_with(key)) {
      return word.substr(key.size() + 1);
    }
  }
  return std::nullopt;
}

}  // namespace tracepivot::ftrace
