// Evaluates `per_run`, `p_value` and their kin for the groups of one tree.

#pragma once

#include <array>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "core/base/steps.h"
#include "core/query/pivot/domains.h"
#include "core/query/runs/statistics.h"
#include "core/storage/key_index.h"

namespace tracepivot {

class GroupTree;

class RunStatistics {
 public:
  // The tree must have runs, and outlive this.
  explicit RunStatistics(GroupTree& tree) : tree_(tree) {}

  // Must precede Evaluate() for any part of `expr`, once its aggregates are accumulated.
  Steps Prepare(ExprPtr expr, bool self = false);
  // For an expression that IsOverRuns().
  Vector Evaluate(const ExprPtr& expr, std::span<const NodeId> groups, Part part);

  // What `value` is in each of a side's runs, for one group. NaN where the run is left out.
  std::vector<double> ValuesInRuns(const ExprPtr& value, Side side, NodeId group, Part part);

 private:
  template <typename Known>
  struct Memo {
    std::weak_ptr<const Expr> expr;
    Side side = Side::kMain;
    bool self = false;
    Known known;
  };
  struct Samples {
    KeyIndex cells;  // Pairs of a group and a column.
    std::vector<Moments> samples;
  };
  // The largest significant p-value of each key's groups, and of their cells. The total is first.
  using Cutoffs = std::vector<std::array<double, 2>>;

  template <typename Known>
  static Known& Recall(std::vector<Memo<Known>>& memos, const ExprPtr& expr, Side side, bool self);

  // Visits each run in which a group has rows and a value. `place` is the group's in `groups`.
  using Visit = std::function<void(uint32_t place, uint32_t run, double value)>;
  void ForEachValue(const ExprPtr& value, Side side, std::span<const NodeId> groups, Part part,
                    const Visit& visit);
  std::vector<Moments> SamplesOf(const ExprPtr& value, Side side, std::span<const NodeId> groups,
                                 Part part);
  std::vector<double> Compare(const Expr& test, std::span<const NodeId> groups, Part part);
  Steps FindCutoffs(ExprPtr test, bool self);
  Steps AddPValues(const Expr& test, std::span<const NodeId> groups, Part part,
                   std::vector<double>& out);

  GroupTree& tree_;
  std::vector<Memo<Samples>> samples_;
  std::vector<Memo<Cutoffs>> cutoffs_;
};

}  // namespace tracepivot
