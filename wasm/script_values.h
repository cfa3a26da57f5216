// Values that the script computes or holds, in the forms that the engine takes.

#pragma once

#include "core/table/data_column.h"
#include "wasm/js.h"

namespace tracepivot::wasm {

// Takes a TypeName. Undefined gives no type.
ValueType TypeFromJs(const val& name);
ColumnConfiguration ConfigurationFromJs(const val& configuration);
// Takes a Wire.Composition. Its function is called once for each batch of groups.
Composition CompositionFromJs(const val& composition);

}  // namespace tracepivot::wasm
