#pragma once

#include "core/table/column_builders.h"
#include "wasm/js.h"

namespace tracepivot::wasm {

// Passes a builder's handle to a function of the script, which owns it. Undefined gives no
// callback.
template <typename Builder>
std::function<void(const Builder&)> CallbackFromJs(const val& function) {
  if (function.isUndefined()) return nullptr;
  return [function](const Builder& builder) { function(val(builder)); };
}

}  // namespace tracepivot::wasm
