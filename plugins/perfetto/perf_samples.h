#pragma once

#include <cstdint>

#include "plugins/perfetto/trace_output.h"

namespace tracepivot::perfetto {

// Adds a callstack sample. It weighs the period that was asked for, or else 1.
void ReadPerfSample(const ProtoField& message, IncrementalState& state, int64_t time,
                    TraceOutput& output);

}  // namespace tracepivot::perfetto
