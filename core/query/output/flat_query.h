#pragma once

#include <memory>

#include "core/query/output/flat_result.h"
#include "core/query/view/view_plan.h"

namespace tracepivot {

// Sorts across all the lines, where a pivot sorts among siblings.
Steps ComputeFlat(ViewPlan plan, FlatOptions options, std::shared_ptr<QueryCache> cache,
                  std::shared_ptr<FlatResult>& out);

}  // namespace tracepivot
