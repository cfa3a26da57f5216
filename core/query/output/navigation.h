// Finding places in a computed view, open or not.

#pragma once

#include <optional>
#include <string>

#include "core/query/pivot.h"

namespace tracepivot {

// The next group after a line whose key holds the text; without group keys, the next row with a
// cell that does. Wraps around.
Steps FindText(Pivot& pivot, std::string text, uint32_t after, std::optional<Match>& out);

// From a line down, always to the child with the largest amount.
Steps FindHottestPath(Pivot& pivot, uint32_t line, KeyPath& out);

}  // namespace tracepivot
