#pragma once

#include "core/ingest/plugin.h"
#include "wasm/js.h"

namespace tracepivot::wasm {

// Makes a Wire.ScriptPlugin one of the loader's plugins.
Plugin PluginFromJs(const val& plugin);

}  // namespace tracepivot::wasm
