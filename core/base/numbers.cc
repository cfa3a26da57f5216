#include "core/base/numbers.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <limits>

#include "core/base/strings.h"

namespace tracepivot {
namespace {

constexpr uint64_t kLargest = std::numeric_limits<int64_t>::max();

bool TakeSign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  return negative;
}

std::string_view TakeDigits(std::string_view& text) {
  size_t count = 0;
  while (count < text.size() && IsDigit(text[count])) ++count;
  const std::string_view digits = text.substr(0, count);
  text.remove_prefix(count);
  return digits;
}

bool PushDigit(uint64_t& value, char digit) {
  if (value > kLargest / 10) return false;
  value = (value * 10) + static_cast<uint64_t>(digit - '0');
  return true;
}

std::optional<int64_t> WithSign(uint64_t magnitude, bool negative) {
  if (magnitude > kLargest) return std::nullopt;
  return negative ? -static_cast<int64_t>(magnitude) : static_cast<int64_t>(magnitude);
}

// std::to_chars would do, but its tables add over 100 KB to the download.
std::string Print(const char* format, int precision, double value) {
  std::array<char, 400> buffer{};
  std::snprintf(buffer.data(), buffer.size(), format, precision, value);
  return buffer.data();
}

}  // namespace

std::optional<int64_t> ParseInteger(std::string_view text) {
  const bool negative = TakeSign(text);
  if (text.empty()) return std::nullopt;
  uint64_t magnitude = 0;
  for (const char c : text) {
    if (!IsDigit(c) || !PushDigit(magnitude, c)) return std::nullopt;
  }
  return WithSign(magnitude, negative);
}

std::optional<double> ParseReal(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const char* end = text.data() + text.size();
  const auto parsed = fast_float::from_chars(text.data(), end, value);
  const bool underflowed = parsed.ec == std::errc::result_out_of_range && value == 0;
  if (parsed.ec != std::errc() && !underflowed) return std::nullopt;
  if (parsed.ptr != end || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::optional<int64_t> ParseScaled(std::string_view text, int shift) {
  const bool negative = TakeSign(text);
  const std::string_view whole = TakeDigits(text);
  std::string_view fraction;
  if (text.starts_with('.')) {
    text.remove_prefix(1);
    fraction = TakeDigits(text);
  }
  if (whole.empty() && fraction.empty()) return std::nullopt;

  int64_t kept = static_cast<int64_t>(whole.size()) + shift;
  if (!text.empty()) {
    if (text.front() != 'e' && text.front() != 'E') return std::nullopt;
    const std::optional<int64_t> exponent = ParseInteger(text.substr(1));
    if (!exponent || std::abs(*exponent) > 9999) return std::nullopt;
    kept += *exponent;
  }
  if (kept < 0) return 0;

  const auto digit_at = [&](size_t index) {
    if (index < whole.size()) return whole[index];
    return index - whole.size() < fraction.size() ? fraction[index - whole.size()] : '0';
  };
  uint64_t magnitude = 0;
  for (size_t i = 0; i < static_cast<size_t>(kept); ++i) {
    if (!PushDigit(magnitude, digit_at(i))) return std::nullopt;
  }
  if (digit_at(static_cast<size_t>(kept)) >= '5') ++magnitude;
  return WithSign(magnitude, negative);
}

std::string RealToText(double value) {
  for (const int digits : {15, 16}) {
    std::string text = Print("%.*g", digits, value);
    if (ParseReal(text) == value) return text;
  }
  return Print("%.*g", 17, value);
}

std::string RealToFixed(double value, int decimals) {
  return Print("%.*f", std::clamp(decimals, 0, 30), value);
}

}  // namespace tracepivot
