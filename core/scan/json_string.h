// The text of JSON strings: finding their ends and decoding them. Each function may read a
// ByteBlock past its input, which JsonReader's padding allows.

#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

#include "core/scan/byte_block.h"

namespace tracepivot {

// A set of the ways in which a record was not quite JSON.
using JsonRepairs = uint32_t;
inline constexpr JsonRepairs kUnknownEscapeRepair = 1 << 0;
inline constexpr JsonRepairs kControlByteRepair = 1 << 1;
inline constexpr JsonRepairs kInvalidUtf8Repair = 1 << 2;
inline constexpr JsonRepairs kStrayQuoteRepair = 1 << 3;
inline constexpr JsonRepairs kNonFiniteRepair = 1 << 4;
inline constexpr JsonRepairs kBareWordRepair = 1 << 5;

// The first quote, backslash, control character or byte past ASCII. The padding has one.
inline const char* FindSpecialInString(const char* from) {
  for (;; from += kBlockSize) {
    const ByteBlock block = LoadBlock(from);
    const uint32_t found = MatchBits((block == '"') | (block == '\\') | (block < ' '));
    if (found != 0) return from + std::countr_zero(found);
  }
}

// At or past `end` if there is none.
inline const char* FindQuoteOrBackslash(const char* from, const char* end) {
  for (; from < end; from += kBlockSize) {
    const ByteBlock block = LoadBlock(from);
    const uint32_t found = MatchBits((block == '"') | (block == '\\'));
    if (found != 0) return from + std::countr_zero(found);
  }
  return from;
}

bool IsPrintableAscii(std::string_view text);

// Decodes what stands between a string's quotes into `text`, which must be empty.
JsonRepairs DecodeJsonString(std::string_view raw, std::string& text);

// Copies JSON into the empty `text`, without the white space between its tokens.
JsonRepairs CompactJson(std::string_view raw, std::string& text);

}  // namespace tracepivot
