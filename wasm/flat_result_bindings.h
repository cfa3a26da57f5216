#pragma once

#include <memory>

#include "core/engine/data_set.h"
#include "core/query/output/flat_result.h"
#include "wasm/js.h"

namespace tracepivot::wasm {

// The `FlatResult` handle, which keeps the `owner` of what it reads alive.
val FlatResultToJs(std::shared_ptr<const void> owner, std::shared_ptr<FlatResult> result,
                   std::vector<FileDiagnostic> diagnostics);

}  // namespace tracepivot::wasm
