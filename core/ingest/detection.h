// Chooses the plugin for a file by its content.

#pragma once

#include <span>

#include "core/ingest/plugin.h"

namespace tracepivot {

// If no plugin wants the file, the error says what it looks like and what to do.
Result<const Plugin*> DetectFormat(std::span<const Plugin> plugins, Prefix prefix);

}  // namespace tracepivot
