#include "core/scan/json_string.h"

#include <algorithm>
#include <optional>

#include "core/base/strings.h"
#include "core/base/utf8.h"

namespace tracepivot {
namespace {

// Takes `\uXXXX` off the front, if it is there.
std::optional<char32_t> TakeUnit(std::string_view& raw) {
  constexpr size_t kLength = 6;
  if (raw.size() < kLength || !raw.starts_with("\\u")) return std::nullopt;
  char32_t unit = 0;
  for (const char c : raw.substr(2, 4)) {
    const int letter = (c | 0x20) - 'a';
    if (!IsDigit(c) && (letter < 0 || letter > 5)) return std::nullopt;
    unit = (unit * 16) + static_cast<char32_t>(IsDigit(c) ? c - '0' : letter + 10);
  }
  raw.remove_prefix(kLength);
  return unit;
}

bool IsSurrogate(char32_t unit) { return unit >= 0xD800 && unit < 0xE000; }

// Joins a surrogate pair, and leaves any other unit as it is.
char32_t TakeLowSurrogate(char32_t high, std::string_view& raw) {
  if (!IsSurrogate(high) || high >= 0xDC00) return high;
  std::string_view rest = raw;
  const char32_t low = TakeUnit(rest).value_or(0);
  if (!IsSurrogate(low) || low < 0xDC00) return high;
  raw = rest;
  return 0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00);
}

// What a letter after a backslash stands for, or 0.
char Unescape(char letter, bool is_path) {
  if (letter == '"' || letter == '\\' || letter == '/') return letter;
  const size_t index = is_path ? std::string_view::npos : std::string_view("nrtbf").find(letter);
  return index == std::string_view::npos ? '\0' : "\n\r\t\b\f"[index];
}

JsonRepairs TakeEscape(std::string_view& raw, bool is_path, std::string& text) {
  if (const char plain = raw.size() > 1 ? Unescape(raw[1], is_path) : '\0'; plain != '\0') {
    text += plain;
    raw.remove_prefix(2);
    return 0;
  }
  if (const std::optional<char32_t> unit = TakeUnit(raw)) {
    const char32_t code_point = TakeLowSurrogate(*unit, raw);
    AppendUtf8(code_point, text);
    return IsSurrogate(code_point) ? kInvalidUtf8Repair : 0;
  }
  text += '\\';
  raw.remove_prefix(1);
  return kUnknownEscapeRepair;
}

JsonRepairs Sanitize(std::string& text) {
  if (IsValidUtf8(text)) return 0;
  text = SanitizeUtf8(text);
  return kInvalidUtf8Repair;
}

JsonRepairs Decode(std::string_view raw, bool is_path, std::string& text) {
  JsonRepairs repairs = 0;
  bool past_ascii = false;
  while (!raw.empty()) {
    const auto first = static_cast<uint8_t>(raw.front());
    if (first == '\\') {
      repairs |= TakeEscape(raw, is_path, text);
      continue;
    }
    if (first < ' ') repairs |= kControlByteRepair;
    past_ascii = past_ascii || first >= 0x80;
    const auto plain = static_cast<size_t>(FindSpecialInString(raw.data() + 1) - raw.data());
    text += raw.substr(0, plain);
    raw.remove_prefix(std::min(plain, raw.size()));
  }
  return repairs | (past_ascii ? Sanitize(text) : 0);
}

}  // namespace

bool IsPrintableAscii(std::string_view text) {
  for (size_t at = 0; at < text.size(); at += kBlockSize) {
    const uint32_t found = MatchBits(LoadBlock(text.data() + at) < ' ');
    if (found != 0) return at + static_cast<size_t>(std::countr_zero(found)) >= text.size();
  }
  return true;
}

JsonRepairs DecodeJsonString(std::string_view raw, std::string& text) {
  const JsonRepairs repairs = Decode(raw, false, text);
  if ((repairs & kUnknownEscapeRepair) == 0 || !raw.contains(":\\")) return repairs;
  // A Windows path that nobody escaped: the `\t` of C:\Users\tom is no tab.
  text.clear();
  return Decode(raw, true, text);
}

JsonRepairs CompactJson(std::string_view raw, std::string& text) {
  bool in_string = false;
  bool escaped = false;
  text.resize(raw.size());
  char* out = text.data();
  for (const char c : raw) {
    if (in_string || !IsSpace(c)) *out++ = c;
    if (c == '"' && !escaped) in_string = !in_string;
    escaped = c == '\\' && !escaped;
  }
  text.resize(static_cast<size_t>(out - text.data()));
  return Sanitize(text);
}

}  // namespace tracepivot
