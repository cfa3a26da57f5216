// A line of either list of symbols. Sniffing and reading share it.
//
//   ffffffff81000000 T _stext            kallsyms, or System.map. A module may follow a tab.
//   7f3a5c0041a0 2c0 JS:~parse app.js    A perf map: start, size and name.

#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string_view>

#include "core/scan/words.h"

namespace tracepivot::symbols {

struct SymbolLine {
  uint64_t address = 0;
  std::optional<uint64_t> size;  // If the second word can be a perf map's.
  char type = 0;                 // If it can be that of kallsyms. "b" and "d" can be both.
  std::string_view name;
};

inline std::optional<uint64_t> SniffHex(std::string_view word) {
  TakePrefix(word, "0x");
  uint64_t value = 0;
  const char* end = word.data() + word.size();
  const auto [stop, error] = std::from_chars(word.data(), end, value, 16);
  return error == std::errc() && stop == end ? std::optional(value) : std::nullopt;
}

// A name in kallsyms is one word. Copied from a terminal, the tab before "[ext4]" becomes spaces.
inline bool SniffKernelName(std::string_view text) {
  TakeWord(text);
  const std::string_view module = TakeWord(text);
  return text.empty() && (module.empty() || module.starts_with('['));
}

inline std::optional<SymbolLine> SniffSymbolLine(std::string_view text) {
  constexpr size_t kMinAddressDigits = 5;
  DropTrailingBlanks(text);
  const std::string_view first = TakeField(text, ' ');
  const std::string_view second = TakeField(text, ' ');
  const std::optional<uint64_t> address = SniffHex(first);
  if (!address || first.size() < kMinAddressDigits || text.empty()) return std::nullopt;
  const bool is_type = second.size() == 1 && (IsAsciiLetter(second[0]) || second[0] == '?') &&
                       (first.size() == 8 || first.size() == 16) && SniffKernelName(text);
  const SymbolLine line{*address, SniffHex(second), is_type ? second[0] : '\0', text};
  return line.size || is_type ? std::optional(line) : std::nullopt;
}

}  // namespace tracepivot::symbols
