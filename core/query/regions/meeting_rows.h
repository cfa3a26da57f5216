// Finds the rows of a table that meet regions.

#pragma once

#include <cstdint>
#include <vector>

#include "core/query/pivot/row_context.h"

namespace tracepivot {

// Of a run of rows, lists those that meet a region in `meeting`, and returns how many they are.
// Those that lie only partly in the regions are also added to `cut_rows`, with the length of that
// part.
size_t SelectMeeting(const RowContext& context, RowBatch rows, RowId* meeting,
                     std::vector<RowId>& cut_rows, std::vector<int64_t>& cut_lengths);

}  // namespace tracepivot
