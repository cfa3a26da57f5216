// Splits a formula into tokens, and spells names and texts so that they read back the same.

#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/result.h"
#include "core/storage/number.h"
#include "core/table/value_type.h"

namespace tracepivot {

// Bytes of a formula.
struct Span {
  size_t begin = 0;
  size_t end = 0;
};

struct Token {
  enum class Type : uint8_t { kEnd, kNumber, kText, kName, kKeyword, kSymbol };

  Type type = Type::kEnd;
  Span span;
  std::string text;  // Unquoted. A name's parts are joined by dots, and a keyword is lower case.
  Number number;
  ValueType number_type;
};

// The last token is kEnd.
Result<std::vector<Token>> Tokenize(std::string_view formula);

// An error at a place in a formula. A suggestion is also added to the message.
std::unexpected<Error> FailAt(std::string_view formula, Span span, std::string_view message,
                              std::string_view suggestion = {});

std::string SpellName(std::string_view name);
std::string SpellText(std::string_view text);

}  // namespace tracepivot
