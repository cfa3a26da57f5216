#include "core/ingest/text_decoder.h"

#include "core/base/strings.h"
#include "core/base/utf8.h"

namespace tracepivot {
namespace {

// Without a mark, UTF-16 gives itself away by starting with ASCII letters and zeros in turn.
bool AlternatesWithZeros(std::string_view prefix, size_t letter_index) {
  constexpr size_t kChecked = 8;
  if (prefix.size() < kChecked) return false;
  for (size_t i = 0; i < kChecked; i += 2) {
    const char letter = prefix[i + letter_index];
    const bool is_text = letter >= ' ' || IsSpace(letter);
    if (!is_text || prefix[i + 1 - letter_index] != 0) return false;
  }
  return true;
}

}  // namespace

void TextDecoder::Detect(std::string_view& prefix) {
  const auto take = [&prefix](std::string_view mark) {
    const bool found = prefix.starts_with(mark);
    if (found) prefix.remove_prefix(mark.size());
    return found;
  };
  if (take("\xFF\xFE") || AlternatesWithZeros(prefix, 0)) {
    encoding_ = Encoding::kUtf16Little;
  } else if (take("\xFE\xFF") || AlternatesWithZeros(prefix, 1)) {
    encoding_ = Encoding::kUtf16Big;
  } else {
    take("\xEF\xBB\xBF");
    encoding_ = Encoding::kBytes;
  }
}

std::string_view TextDecoder::Decode(std::string_view chunk) {
  if (encoding_ == Encoding::kUnknown) Detect(chunk);
  if (encoding_ == Encoding::kBytes) return chunk;
  decoded_.clear();
  for (const char c : chunk) {
    const auto byte = static_cast<uint8_t>(c);
    if (has_odd_byte_) {
      AddUnit(encoding_ == Encoding::kUtf16Big ? (odd_byte_ << 8) | byte : (byte << 8) | odd_byte_);
    }
    odd_byte_ = byte;
    has_odd_byte_ = !has_odd_byte_;
  }
  return decoded_;
}

void TextDecoder::AddUnit(char32_t unit) {
  const bool is_low = (unit & 0xFC00) == 0xDC00;
  if (high_surrogate_ != 0 && is_low) {
    unit = 0x10000 + ((high_surrogate_ - 0xD800) << 10) + (unit - 0xDC00);
  } else if (high_surrogate_ != 0) {
    ++invalid_units_;
    AppendUtf8(kReplacementCharacter, decoded_);
  } else if (is_low) {
    ++invalid_units_;
  }
  high_surrogate_ = unit >= 0xD800 && unit < 0xDC00 ? unit : 0;
  if (high_surrogate_ == 0) AppendUtf8(unit, decoded_);
}

}  // namespace tracepivot
