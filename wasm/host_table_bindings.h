#pragma once

#include "core/ingest/workspace.h"
#include "wasm/js.h"

namespace tracepivot::wasm {

// Adds a table for a Wire.HostTableOutline, and gives its `HostTable` handle. That is valid for as
// long as the workspace is.
Result<val> AddHostTable(Workspace& workspace, const val& outline);

}  // namespace tracepivot::wasm
