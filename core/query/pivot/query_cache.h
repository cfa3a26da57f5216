// Keeps the stages of recent queries, so that a new sort or column does not filter or group again.

#pragma once

#include <memory>
#include <vector>

#include "core/query/pivot/group_tree.h"

namespace tracepivot {

struct GroupingSpec {
  SelectionSpec selection;
  std::vector<ExprPtr> keys;
  std::vector<ExprPtr> aggregates;  // Known to be needed, so they share one pass.
};

class QueryCache {
 public:
  // One spec for each side.
  Steps TreeFor(std::vector<GroupingSpec> sides, std::shared_ptr<GroupTree>& out);
  void Clear() { trees_.clear(); }

  ExprPool exprs;
  Tuning tuning;

 private:
  Steps GroupingFor(const GroupingSpec& spec, std::shared_ptr<Grouping>& out);

  std::vector<std::shared_ptr<GroupTree>> trees_;  // Most recently used first.
};

}  // namespace tracepivot
