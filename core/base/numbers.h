// Numbers to and from text. Each parser takes the whole text or nothing, in no locale.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tracepivot {

// Digits with an optional sign. The smallest int64 is refused, because cells use it for null.
std::optional<int64_t> ParseInteger(std::string_view text);

// Finite values only.
std::optional<double> ParseReal(std::string_view text);

// The decimal number in `text` (a fraction and an exponent are optional) times 10^`shift`, rounded
// half away from zero. No double is involved, so "1700000000000000.001" microseconds stays exact.
std::optional<int64_t> ParseScaled(std::string_view text, int shift);

// The shortest text that reads back as the same finite value.
std::string RealToText(double value);

// Rounded to a fixed number of decimals.
std::string RealToFixed(double value, int decimals);

}  // namespace tracepivot
