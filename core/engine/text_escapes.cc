#include "core/engine/text_escapes.h"

#include "core/base/strings.h"
#include "core/base/utf8.h"

namespace tracepivot {
namespace {

// Writes control characters as \x1b, apart from those in `kept`.
std::string SpellControls(std::string_view text, std::string_view kept) {
  constexpr std::string_view kHexDigits = "0123456789abcdef";
  std::string out;
  while (!text.empty()) {
    const char32_t c = TakeCodePoint(text);
    if (IsControl(c) && !kept.contains(static_cast<char>(c))) {
      out += Concat("\\x", kHexDigits[c >> 4], kHexDigits[c & 15]);
    } else {
      AppendUtf8(c, out);
    }
  }
  return out;
}

}  // namespace

std::string EscapeForCsv(std::string_view text) {
  std::string cell = SpellControls(text, "\t\r\n");
  const std::string_view start = Trim(text).substr(0, 1);
  const bool could_run = text.starts_with('\t') || text.starts_with('\r') ||
                         (!start.empty() && std::string_view("=+-@").contains(start));
  if (could_run) cell.insert(0, "'");
  // Empty text is quoted to tell it from null, and `;` because some spreadsheets split there.
  const bool is_plain = !cell.empty() && cell.find_first_of("\",;\t\r\n") == std::string::npos &&
                        Trim(cell).size() == cell.size();
  return is_plain ? cell : Concat("\"", ReplaceAll(cell, "\"", "\"\""), "\"");
}

std::string EscapeForMarkdown(std::string_view text) {
  std::string out;
  for (const char c : SpellControls(text, "")) {
    if (std::string_view("\\`*_[]<>|&~$@#!").contains(c)) out += '\\';
    out += c;
  }
  return out;
}

std::string EscapeForTerminal(std::string_view text) { return SpellControls(text, ""); }

}  // namespace tracepivot
