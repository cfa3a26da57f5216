// Takes a line apart into words and whole numbers, from either end and without copying.

#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/base/strings.h"
#include "core/scan/byte_search.h"

namespace tracepivot {

constexpr bool IsBlank(char c) { return c == ' ' || c == '\t'; }

constexpr void DropLeadingBlanks(std::string_view& text) {
  while (!text.empty() && IsBlank(text.front())) text.remove_prefix(1);
}

constexpr void DropTrailingBlanks(std::string_view& text) {
  while (!text.empty() && IsBlank(text.back())) text.remove_suffix(1);
}

// Unlike starts_with(), this compiles to a few wide comparisons.
template <size_t Size>
bool TakePrefix(std::string_view& text, const char (&prefix)[Size]) {
  if (text.size() < Size - 1 || __builtin_memcmp(text.data(), prefix, Size - 1) != 0) return false;
  text.remove_prefix(Size - 1);
  return true;
}

// Each takes the blanks before the word too. The word is empty if there is none.
constexpr std::string_view TakeWord(std::string_view& text) {
  DropLeadingBlanks(text);
  size_t size = 0;
  while (size < text.size() && !IsBlank(text[size])) ++size;
  const std::string_view word(text.data(), size);
  text.remove_prefix(size);
  return word;
}

constexpr std::string_view TakeLastWord(std::string_view& text) {
  DropTrailingBlanks(text);
  size_t size = 0;
  while (size < text.size() && !IsBlank(text[text.size() - size - 1])) ++size;
  text.remove_suffix(size);
  return {text.data() + text.size(), size};
}

constexpr std::string_view FirstWord(std::string_view text) { return TakeWord(text); }
constexpr std::string_view LastWord(std::string_view text) { return TakeLastWord(text); }

// Takes the text up to a separator, and the separator. With none, it takes everything.
inline std::string_view TakeField(std::string_view& text, char separator) {
  const size_t end = FindByte(text, separator);
  const std::string_view field = text.substr(0, end);
  text.remove_prefix(end == kNotFound ? text.size() : end + 1);
  return field;
}

// Takes up to 18 digits, with an optional minus sign, off the front.
constexpr std::optional<int64_t> TakeInteger(std::string_view& text) {
  constexpr size_t kMaxDigits = 18;
  const size_t first = text.starts_with('-') ? 1 : 0;
  size_t end = first;
  uint64_t value = 0;
  for (; end < text.size() && IsDigit(text[end]); ++end) value = (value * 10) + (text[end] - '0');
  if (end == first || end - first > kMaxDigits) return std::nullopt;
  text.remove_prefix(end);
  return first == 0 ? static_cast<int64_t>(value) : -static_cast<int64_t>(value);
}

// The number between the brackets of a word such as "[003]".
constexpr std::optional<int64_t> BracketedInteger(std::string_view word) {
  if (!word.starts_with('[')) return std::nullopt;
  word.remove_prefix(1);
  const std::optional<int64_t> value = TakeInteger(word);
  return word.size() == 1 && word.front() == ']' ? value : std::nullopt;
}

// Seconds as the Linux tools print them, "1212.465062", in nanoseconds.
constexpr std::optional<int64_t> ParseSeconds(std::string_view word) {
  constexpr int64_t kMaxSeconds = 9'000'000'000;
  if (word.starts_with('-')) return std::nullopt;
  std::optional<int64_t> time = TakeInteger(word);
  if (!time || *time > kMaxSeconds || word.size() < 2 || word.size() > 10) return std::nullopt;
  if (word.front() != '.' && word.front() != ',') return std::nullopt;
  for (size_t place = 1; place < 10; ++place) {
    const char digit = place < word.size() ? word[place] : '0';
    if (!IsDigit(digit)) return std::nullopt;
    *time = (*time * 10) + (digit - '0');
  }
  return time;
}

}  // namespace tracepivot
