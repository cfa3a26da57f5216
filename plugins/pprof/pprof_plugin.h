// pprof profiles (profile.proto), as Go, gperftools and many others write them.

#pragma once

#include "core/ingest/plugin.h"

namespace tracepivot::pprof {

Plugin MakePlugin();

}  // namespace tracepivot::pprof
