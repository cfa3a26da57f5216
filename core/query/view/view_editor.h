// The changes to a view that need to know what its formulas mean. wire/edits.js lists them.

#pragma once

#include "core/query/generated/edits.h"
#include "core/query/view/view_plan.h"

namespace tracepivot {

// A sort stays with the field that it was set on. An edit whose target is gone changes nothing.
Result<View> EditView(const ViewPlan& plan, const ViewEdit& edit);

}  // namespace tracepivot
