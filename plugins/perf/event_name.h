#pragma once

#include <string_view>

namespace tracepivot::perf {

// An event without its modifiers, settings and PMU: "cycles" for "cycles:ppp", "cycles/freq=99/"
// and "cpu_core/cycles/u". A tracepoint keeps its system, and a raw event the terms that define it.
std::string_view PlainEventName(std::string_view full);

}  // namespace tracepivot::perf
