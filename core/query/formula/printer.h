// Writes an expression back as a formula, with the aggregates that its names stand for.

#pragma once

#include <functional>
#include <optional>
#include <string>

#include "core/query/formula/expr.h"

namespace tracepivot {

// May give other text for a part of the expression.
using Substitute = std::function<std::optional<std::string>(const ExprPtr&)>;

std::string Print(const ExprPtr& expr, const Substitute& substitute = nullptr);

}  // namespace tracepivot
