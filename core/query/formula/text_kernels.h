// Operations on texts and paths. Where only one argument varies, each runs once for each distinct
// value and not for each row.

#pragma once

#include <string_view>

#include "core/query/formula/evaluator.h"

namespace tracepivot {

// An operation from kToText on.
Vector EvaluateTextOp(const Expr& expr, const Domain& domain);

// `%` is any run of characters, `_` is one character, and a backslash takes either literally.
bool MatchesPattern(std::string_view text, std::string_view pattern);

}  // namespace tracepivot
