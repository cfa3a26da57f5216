// Perfetto's protobuf traces, as Android, Chrome and the Perfetto SDK write them.

#pragma once

#include "core/ingest/plugin.h"

namespace tracepivot::perfetto {

Plugin MakePlugin();

}  // namespace tracepivot::perfetto
