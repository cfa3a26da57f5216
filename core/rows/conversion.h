// Turns spelt values into the cells of their column's type.

#pragma once

#include "core/ingest/workspace.h"
#include "core/rows/column.h"

namespace tracepivot::rows {

// The numbers of a column whose unit is 10^`shift` nanoseconds, as exact nanoseconds.
CellColumn ToNanoseconds(const Column& column, int shift, Workspace& workspace);

// Afterwards only the column's cells and texts are of use.
void ConvertCells(Column& column, Workspace& workspace);

}  // namespace tracepivot::rows
