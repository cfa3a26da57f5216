#pragma once

#include <memory>

#include "core/engine/table_result.h"
#include "wasm/js.h"

namespace tracepivot::wasm {

// The `TableResult` handle for a table, which keeps the table's `owner` alive. With `own_columns`,
// it lists those in place of the table's.
val TableToJs(std::shared_ptr<const void> owner, const Table& table, int64_t trace_duration,
              std::shared_ptr<const Table> own_columns = nullptr);

}  // namespace tracepivot::wasm
