// Evaluates an expression for a batch of rows or of groups. The operations are the same for both;
// only columns, aggregates and scopes differ, and a Domain supplies those.

#pragma once

#include "core/query/formula/expr.h"
#include "core/storage/vector.h"

namespace tracepivot {

class Domain {
 public:
  virtual ~Domain() = default;

  [[nodiscard]] virtual size_t size() const = 0;
  // For a column, an aggregate, a scope or the range's length.
  [[nodiscard]] virtual Vector Supply(const ExprPtr& expr) const = 0;
};

Vector Evaluate(const ExprPtr& expr, const Domain& domain);

}  // namespace tracepivot
