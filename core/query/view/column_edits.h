// What happens to a view's columns when a key is added or removed.

#pragma once

#include "core/query/view/view_plan.h"

namespace tracepivot {

// Copies the settings that decide a field's value, and not those that decide its looks.
void CopyValue(const Field& from, Field& to);

// Hides or shows the columns that only repeat a key, as `name` does under the key `name`.
void SetColumnsOfKeyHidden(View& view, const Names& names, const Field& key, bool hidden);

// Call it before `key` joins the view. With the first key, a list of rows becomes a summary: it
// gets a count and a sort, and its latencies are averaged. `plan` is that of the view before the
// edit.
void FitColumnsToNewKey(View& view, const ViewPlan& plan, const Field& key, bool had_keys);

}  // namespace tracepivot
