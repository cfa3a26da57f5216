#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace tracepivot {

// Nanoseconds since 1970 from "2025-01-31", "2025-01-31 14:30" or "2025-01-31T14:30:00.25Z".
std::optional<int64_t> ParseDateLiteral(std::string_view text);

}  // namespace tracepivot
