// Turns a column into the sides of a comparison, and back.

#pragma once

#include <optional>

#include "core/query/view/field_identity.h"

namespace tracepivot {

// Turns a column into before, after, change and change %.
void CompareColumn(View& view, size_t index);

// Whether both fields are among the four that CompareColumn() makes of one column.
bool IsSideOf(const Field& field, FieldIdentity compared, const Names& names);

// Makes the sides of `only` one column again. Without it, all that needs a baseline goes.
void StopComparing(View& view, const Names& names, const std::optional<FieldIdentity>& only);

}  // namespace tracepivot
