#pragma once

#include <optional>

#include "core/query/formula/expr.h"

namespace tracepivot {

// One entry of a view's sort: either a value, or the key of one level.
struct SortTerm {
  ExprPtr value;
  std::optional<int> level;
  bool descending = false;
  bool absolute = false;

  bool operator==(const SortTerm&) const = default;
};

}  // namespace tracepivot
