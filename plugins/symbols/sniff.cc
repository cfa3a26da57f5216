#include "plugins/symbols/sniff.h"

#include "core/scan/line_scanner.h"
#include "plugins/symbols/symbol_line.h"

namespace tracepivot::symbols {

// Columns of decimal numbers and words are a table, so some address must show that it is
// hexadecimal.
Confidence Sniff(Prefix prefix) {
  constexpr int kLinesToCheck = 200;
  bool has_hex = false;
  LineScanner lines(prefix);
  int checked = 0;
  int misfits = 0;
  for (auto next = lines.Next(); next && checked < kLinesToCheck; next = lines.Next()) {
    if (next->may_be_cut && checked > 0) break;
    if (FirstWord(next->text).empty()) continue;
    ++checked;
    const std::optional<SymbolLine> line = SniffSymbolLine(next->text);
    // A name may be empty, or be a regular expression with a line end in it.
    if (!line && ++misfits * 10 >= checked) return Confidence::kNo;
    if (!line) continue;
    const bool is_hidden = line->address == 0 && line->type != 0;
    has_hex |= is_hidden || FirstWord(next->text).find_first_of("abcdefABCDEFx") != kNotFound;
  }
  return has_hex ? Confidence::kLikely : Confidence::kNo;
}

}  // namespace tracepivot::symbols
