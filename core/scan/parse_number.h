// Reads a number whose type its format leaves open.

#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/base/numbers.h"
#include "core/storage/number.h"

namespace tracepivot {

// An integer if it is spelt as one, and else a real.
inline std::optional<Number> ParseNumber(std::string_view text) {
  if (const std::optional<int64_t> integer = ParseInteger(text)) return *integer;
  return ParseReal(text);
}

}  // namespace tracepivot
