// What Timing does for each row. The rest of it runs once for a column, and is compiled for size.

#pragma once

#include <span>

#include "core/ingest/source_file.h"
#include "core/storage/cell_column.h"
#include "core/table/projection.h"

namespace tracepivot::rows {

// A clock moves forwards within each file. A measurement seldom does.
bool Rises(const CellColumn& times, const CellColumn& files);

// Tells the clock of the first row's file about the rows of that file, and returns their number.
size_t ObserveFile(std::span<const Cell> files, const Cell* starts, const Cell* durations,
                   FileClock& clock);

// Numbers of some unit, in whole nanoseconds.
ProjectionPtr AsDurations(ProjectionPtr values, int64_t nanos_per_unit);

}  // namespace tracepivot::rows
