#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace tracepivot {

// Drops a byte-order mark and turns UTF-16 into UTF-8. Any other bytes pass through untouched.
class TextDecoder {
 public:
  // The first chunk decides the encoding, so it must be the whole file or a generous prefix.
  // The result is valid until the next call.
  std::string_view Decode(std::string_view chunk);

  // Counts UTF-16 that is broken, or unfinished so far.
  [[nodiscard]] int64_t invalid_units() const {
    return invalid_units_ + (high_surrogate_ != 0 || has_odd_byte_ ? 1 : 0);
  }

 private:
  enum class Encoding : uint8_t { kUnknown, kBytes, kUtf16Little, kUtf16Big };

  void Detect(std::string_view& prefix);
  void AddUnit(char32_t unit);

  Encoding encoding_ = Encoding::kUnknown;
  std::string decoded_;
  bool has_odd_byte_ = false;
  uint8_t odd_byte_ = 0;
  char32_t high_surrogate_ = 0;
  int64_t invalid_units_ = 0;
};

}  // namespace tracepivot
