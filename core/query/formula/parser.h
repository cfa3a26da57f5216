// The grammar of formulas. Parsing knows nothing of tables or types.

#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/query/formula/lexer.h"

namespace tracepivot {

inline constexpr size_t kMaxFormulaLength = 100'000;
inline constexpr uint32_t kMaxFormulaDepth = 200;

struct Syntax {
  enum class Type : uint8_t { kNumber, kText, kBoolean, kNull, kName, kCall, kOperator };

  Type type = Type::kNull;
  Span span;
  Span name_span;    // Of the name, the function's name or the operator.
  std::string text;  // The text, the name, or the operator: "+", "negate", "in", "is null".
  std::string variant;
  Span variant_span;
  Number number;
  ValueType number_type;
  std::vector<Syntax> arguments;
  bool has_condition = false;  // A call's last argument is its `where`.
  uint32_t height = 1;
};

struct ParsedFormula {
  Syntax root;
  std::string name;  // Given with `as`.
};

Result<ParsedFormula> ParseFormula(std::string_view formula);

// Nanoseconds from "50us", "1.2 s" or "-300".
Result<int64_t> ParseTime(std::string_view text);

}  // namespace tracepivot
