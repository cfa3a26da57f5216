// Validating and producing UTF-8. Importers must store valid text only.

#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace tracepivot {

inline constexpr char32_t kReplacementCharacter = 0xFFFD;

constexpr bool IsContinuationByte(char c) { return (static_cast<uint8_t>(c) & 0xC0) == 0x80; }

constexpr bool IsControl(char32_t c) { return c < 0x20 || (c >= 0x7F && c < 0xA0); }

// Takes one character off a text that is not empty. An invalid byte gives U+FFFD.
char32_t TakeCodePoint(std::string_view& text);

// A surrogate or a value past U+10FFFF is written as U+FFFD.
void AppendUtf8(char32_t code_point, std::string& out);

bool IsValidUtf8(std::string_view text);
size_t CountCodePoints(std::string_view text);

// Replaces each invalid byte with U+FFFD.
std::string SanitizeUtf8(std::string_view text);

}  // namespace tracepivot
