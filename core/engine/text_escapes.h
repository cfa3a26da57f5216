// Users' text stays text: nothing in a trace may become a spreadsheet's formula, Markdown's markup
// or a terminal's command.

#pragma once

#include <string>
#include <string_view>

namespace tracepivot {

std::string EscapeForCsv(std::string_view text);
std::string EscapeForMarkdown(std::string_view text);
std::string EscapeForTerminal(std::string_view text);

}  // namespace tracepivot
