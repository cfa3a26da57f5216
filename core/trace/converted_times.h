#pragma once

#include "core/ingest/workspace.h"
#include "core/storage/cell_column.h"
#include "core/table/projection.h"

namespace tracepivot {

// Raw times, each put on the clock of `type` by way of its file's.
ProjectionPtr ConvertTimes(ValueType type, const Workspace& workspace, ProjectionPtr files,
                           const CellColumn& raw_times);

}  // namespace tracepivot
