// A view's stack transforms. They are spelt as formulas, so whatever is made from a group's key,
// such as the filter that keeps to it, needs to know nothing of them.

#pragma once

#include <optional>
#include <string>

#include "core/query/view/view_plan.h"

namespace tracepivot {

// Makes `stack` into "without_callees(without_frame(stack, 'memcpy'), 'parse')". Frames are left
// out first and folded afterwards, so the order of the list makes no difference.
Status TransformKey(FieldPlanner& fields, const ViewPlan& plan, Side side, PlannedField& key);

// Narrows one side's filter to the rows that are not dropped, and sets the plan's `stack`. Without
// a stack among the keys, they are dropped by the table's own.
Status DropRows(FieldPlanner& fields, ViewPlan& plan, Side side, std::optional<PlannedField> stack,
                ExprPtr& filter);

// A filter for the main side's rows that are not dropped. Empty if no transform drops any.
std::string TestOfKeptRows(const ViewPlan& plan);

}  // namespace tracepivot
