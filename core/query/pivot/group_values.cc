// The part of GroupTree that evaluates formulas for its groups.

#include <algorithm>
#include <utility>

#include "core/query/pivot/group_tree.h"

namespace tracepivot {
namespace {

// Below this much work, merging again is cheaper than remembering.
constexpr uint32_t kRememberFromWork = 64;

// A step's worth of rows, for aggregates that look at every one.
constexpr size_t kRowsInStep = size_t{1} << 17;

}  // namespace

Steps GroupTree::Prepare(ExprPtr expr) {
  std::vector<ExprPtr> aggregates;
  CollectAggregates(expr, aggregates);
  for (size_t side = 0; side < sides_.size(); ++side) {
    co_await sides_[side]->Prepare(AggregatesOfSide(aggregates, static_cast<Side>(side)));
  }
  co_return Status();
}

Vector GroupTree::Evaluate(const ExprPtr& expr, std::span<const NodeId> groups) {
  return tracepivot::Evaluate(expr, GroupDomain(*this, groups));
}

Steps GroupTree::EvaluateInSteps(ExprPtr expr, std::span<const NodeId> groups, Vector& out) {
  co_await Prepare(expr);
  out = Vector(0, expr->type().is_real);
  while (!groups.empty()) {
    size_t count = 0;
    for (size_t rows = 0; count < std::min(groups.size(), kBatchSize) && rows < kRowsInStep;) {
      rows += nodes_[groups[count++]].row_count;
    }
    out.Append(Evaluate(expr, groups.first(count)));
    groups = groups.subspan(count);
    co_yield kPause;
  }
  co_return Status();
}

GroupTree::Remembered& GroupTree::RememberedFor(const ExprPtr& aggregate, bool self) {
  for (Remembered& entry : remembered_) {
    if (entry.aggregate.lock() == aggregate && entry.self == self) return entry;
  }
  std::erase_if(remembered_, [](const Remembered& entry) { return entry.aggregate.expired(); });
  return remembered_.emplace_back(aggregate, self);
}

Vector GroupTree::Aggregate(const ExprPtr& aggregate, std::span<const NodeId> groups, bool self) {
  Accumulator& accumulator =
      sides_[static_cast<size_t>(aggregate->side)]->AccumulatorFor(aggregate);
  Remembered& remembered = RememberedFor(aggregate, self);
  const bool reads_rows = aggregate->aggregate >= AggregateOp::kDistinct;
  std::vector<AtomId> scratch;
  Vector out(groups.size(), aggregate->type().is_real);
  for (size_t i = 0; i < groups.size(); ++i) {
    const Node& node = nodes_[groups[i]];
    const bool costly = (reads_rows ? node.row_count : 0) + node.atom_count >= kRememberFromWork;
    const uint32_t known = costly ? remembered.groups.Find(groups[i]) : KeyIndex::kAbsent;
    if (known != KeyIndex::kAbsent) {
      out.Set(i, remembered.values[known]);
      continue;
    }
    const Number value =
        accumulator.Merge(*aggregate, AtomsOf(groups[i], aggregate->side, self, scratch));
    out.Set(i, value);
    if (!costly) continue;
    remembered.values.resize(remembered.groups.size() + 1);
    remembered.values[remembered.groups.Insert(groups[i])] = value;
  }
  return out;
}

int64_t GroupTree::RangeLength(Side side) const {
  return sides_[static_cast<size_t>(side)]->selection()->spec().context.range_length;
}

}  // namespace tracepivot
