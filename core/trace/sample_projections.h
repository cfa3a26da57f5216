// The columns of `samples` that are worked out row by row.

#pragma once

#include <cstdint>

#include "core/storage/cell_column.h"
#include "core/table/projection.h"

namespace tracepivot {

// The weights of the rows that belong to one measure, and null for the others.
ProjectionPtr WeightsOfMeasure(ValueType type, const CellColumn& weights, ProjectionPtr measures,
                               uint32_t wanted);

// Whether either of two conditions is true. Never null.
ProjectionPtr EitherOf(ProjectionPtr one, ProjectionPtr other);

RowId CountTrue(const Projection& condition, RowId row_count);

}  // namespace tracepivot
