// Reads numbers of up to eight bytes that all have one form, such as "7.250" and "13.004". It has
// no branch on their length, which a processor cannot predict.

#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "core/rows/number_spelling.h"
#include "core/scan/eight_digits.h"

namespace tracepivot::rows {

class ShortNumbers {
 public:
  static bool CanRead(const PlainNumber& like) {
    return like.exponent_style == 0 && like.decimals <= 6;
  }

  explicit ShortNumbers(const PlainNumber& like) {
    if (like.decimals == 0) return;
    const uint32_t mark_shift = 8 * (7 - like.decimals);
    shortest_ = like.decimals + 2;
    mark_ = static_cast<uint64_t>((like.has_comma ? ',' : '.') ^ '0') << mark_shift;
    mark_mask_ = uint64_t{0xFF} << mark_shift;
    whole_mask_ = (uint64_t{1} << mark_shift) - 1;
  }

  // Reads texts for as long as ParsePlainNumber() would read them the same, and returns how many.
  // Loads eight bytes from each, whatever its length.
  size_t ReadAll(std::span<const std::string_view> texts, Cell* digits) const {
    return mark_mask_ == 0 ? ReadAll<false>(texts, digits) : ReadAll<true>(texts, digits);
  }

 private:
  template <bool kHasMark>
  size_t ReadAll(std::span<const std::string_view> texts, Cell* out) const {
    size_t count = 0;
    for (int64_t digits = 0; count < texts.size() && Read<kHasMark>(texts[count], digits);
         ++count) {
      out[count] = Cell::Integer(digits);
    }
    return count;
  }

  template <bool kHasMark>
  bool Read(const std::string_view& text, int64_t& digits) const {
    const size_t size = text.size();
    const size_t shortest = kHasMark ? shortest_ : 1;
    if (size - shortest > 8 - shortest) return false;
    uint64_t word = LoadDigits(text.data());
    uint64_t faults = (word & 0xFF) == 0 ? size - shortest : 0;  // A leading zero.
    word <<= 8 * (8 - size);
    if constexpr (kHasMark) {
      faults |= (word & mark_mask_) ^ mark_;
      word = (word & ~(mark_mask_ | whole_mask_)) | ((word & whole_mask_) << 8);
    }
    if ((faults | NonDigits(word)) != 0) return false;
    digits = static_cast<int64_t>(ValueOfEightDigits(word));
    return true;
  }

  size_t shortest_ = 1;
  uint64_t mark_ = 0;
  uint64_t mark_mask_ = 0;
  uint64_t whole_mask_ = 0;
};

}  // namespace tracepivot::rows
