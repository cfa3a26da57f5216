// Gives each column the narrowest type that all its values fit, and settles how each file spells
// numbers and dates. A guess, or a column that a few values turn into text, gets a diagnostic.

#pragma once

#include <deque>
#include <vector>

#include "core/ingest/workspace.h"
#include "core/rows/column.h"
#include "core/rows/options.h"

namespace tracepivot::rows {

// What a file's format says about its numbers.
enum class MarkHint : uint8_t {
  kAlwaysPoint,  // JSON.
  kLikelyPoint,
  kEither,  // Semicolons: a lone point or comma is more likely decimal than between thousands.
};

// `hints` has an entry for each file that has rows, by its id.
void ChooseTypes(std::deque<Column>& columns, const std::vector<MarkHint>& hints,
                 const Options& options, Workspace& workspace);

}  // namespace tracepivot::rows
