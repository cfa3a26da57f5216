// A plain aggregate in each run, for one group after another. A group's atoms are in the order of
// their runs, so no run has to search for its own.

#pragma once

#include <span>
#include <vector>

#include "core/query/pivot/group_tree.h"

namespace tracepivot {

class RunMerger {
 public:
  static bool CanMerge(const Expr& value, const AtomTable& table, Part part);

  RunMerger(GroupTree& tree, const ExprPtr& aggregate, Part part);

  // For the runs in which the group has rows. Null is NaN. Valid until the next call.
  std::span<const double> Merge(NodeId group);
  // Whose value that was.
  [[nodiscard]] uint32_t run_at(size_t place) const { return runs_[place]; }

 private:
  // Each fills `runs_` and `ends_`, and returns how many runs there are. There must be atoms.
  size_t SearchForEnds(std::span<const AtomId> atoms, const uint32_t* run_of_atom);
  size_t ScanForEnds(std::span<const AtomId> atoms, const uint32_t* run_of_atom);

  GroupTree& tree_;
  const Expr& aggregate_;
  Part part_;
  Accumulator& accumulator_;
  std::vector<AtomId> scratch_;
  std::vector<uint32_t> runs_;
  std::vector<uint32_t> ends_;
  std::vector<double> values_;
};

}  // namespace tracepivot
