// Operations on texts and paths. Where only one argument varies, each runs once for each distinct
// value and not for each row.

#pragma once

#include "core/query/formula/evaluator.h"

namespace tracepivot {

// An operation from kToText on.
Vector EvaluateTextOp(const Expr& expr, const Domain& domain);

}  // namespace tracepivot
