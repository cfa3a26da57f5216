#include "core/query/runs/run_statistics.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/query/pivot/group_tree.h"
#include "core/query/runs/run_merger.h"

namespace tracepivot {
namespace {

// A step's worth of atoms to merge.
constexpr size_t kAtomsInStep = size_t{1} << 15;
// Past this many, samples are forgotten and worked out again when they are needed.
constexpr uint32_t kMostSamples = 1 << 21;

bool IsEmptyCell(const GroupTree& tree, NodeId group, Part part) {
  return part.column != kWhole && !tree.HasRowsIn(group, part.column);
}

}  // namespace

template <typename Known>
Known& RunStatistics::Recall(std::vector<Memo<Known>>& memos, const ExprPtr& expr, Side side,
                             bool self) {
  for (Memo<Known>& memo : memos) {
    if (memo.expr.lock() == expr && memo.side == side && memo.self == self) return memo.known;
  }
  std::erase_if(memos, [](const Memo<Known>& memo) { return memo.expr.expired(); });
  return memos.emplace_back(expr, side, self).known;
}

// Only the groups that have rows in a run are evaluated in it, so the work follows the atoms and
// not the groups times the runs.
void RunStatistics::ForEachValue(const ExprPtr& value, Side side, std::span<const NodeId> groups,
                                 Part part, const Visit& visit) {
  KeyIndex runs;
  std::vector<std::vector<uint32_t>> places_in_run;
  std::vector<AtomId> scratch;
  const uint32_t no_run = tree_.atoms().runs(side)->size();
  for (uint32_t place = 0; place < groups.size(); ++place) {
    for (const AtomId atom : tree_.OwnAtomsOf(groups[place], side, part, scratch)) {
      const uint32_t run = tree_.atoms().RunOf(atom);
      if (run == no_run) continue;
      const uint32_t id = runs.Insert(run);
      if (id == places_in_run.size()) places_in_run.emplace_back();
      std::vector<uint32_t>& places = places_in_run[id];
      if (places.empty() || places.back() != place) places.push_back(place);
    }
  }

  // In one order whatever the batch, so that a group's sums are rounded alike each time.
  std::vector<uint64_t> in_order;
  for (uint32_t id = 0; id < runs.size(); ++id) {
    in_order.push_back(KeyIndex::Pair(static_cast<uint32_t>(runs[id]), id));
  }
  std::sort(in_order.begin(), in_order.end());
  std::vector<NodeId> present;
  for (const uint64_t entry : in_order) {
    part.run = static_cast<uint32_t>(entry >> 32);
    const std::vector<uint32_t>& places = places_in_run[static_cast<uint32_t>(entry)];
    present.clear();
    for (const uint32_t place : places) present.push_back(groups[place]);
    const Vector values = tracepivot::Evaluate(value, GroupDomain(tree_, present, part));
    for (size_t i = 0; i < places.size(); ++i) {
      if (!values[i].is_null()) visit(places[i], part.run, values.Get(i).ToDouble());
    }
  }
}

std::vector<double> RunStatistics::ValuesInRuns(const ExprPtr& value, Side side, NodeId group,
                                                Part part) {
  const bool counts_zeros = IsAmount(*value) && !IsEmptyCell(tree_, group, part);
  std::vector<double> values(tree_.atoms().runs(side)->size(), counts_zeros ? 0 : NAN);
  if (!RunMerger::CanMerge(*value, tree_.atoms(), part)) {
    ForEachValue(value, side, {&group, 1}, part,
                 [&](uint32_t /*place*/, uint32_t run, double found) { values[run] = found; });
    return values;
  }
  RunMerger merger(tree_, value, part);
  for (size_t place = 0; const double found : merger.Merge(group)) {
    if (!std::isnan(found)) values[merger.run_at(place)] = found;
    ++place;
  }
  return values;
}

std::vector<Moments> RunStatistics::SamplesOf(const ExprPtr& value, Side side,
                                              std::span<const NodeId> groups, Part part) {
  Samples& known = Recall(samples_, value, side, part.self);
  if (known.cells.size() > kMostSamples) known = {};
  std::vector<Moments> samples(groups.size());
  std::vector<NodeId> missing;
  std::vector<size_t> places;
  for (size_t i = 0; i < groups.size(); ++i) {
    const uint32_t id = known.cells.Find(KeyIndex::Pair(groups[i], part.column));
    if (id != KeyIndex::kAbsent) {
      samples[i] = known.samples[id];
    } else if (!IsEmptyCell(tree_, groups[i], part)) {
      missing.push_back(groups[i]);
      places.push_back(i);
    }
  }
  if (missing.empty()) return samples;
  if (RunMerger::CanMerge(*value, tree_.atoms(), part)) {
    RunMerger merger(tree_, value, part);
    for (const size_t i : places) samples[i] = Moments(merger.Merge(groups[i]));
  } else {
    ForEachValue(value, side, missing, part, [&](uint32_t place, uint32_t /*run*/, double found) {
      samples[places[place]].Add(found);
    });
  }
  const uint32_t run_count = tree_.atoms().runs(side)->size();
  const bool counts_zeros = IsAmount(*value);
  for (const size_t i : places) {
    if (counts_zeros) samples[i].Add(0, run_count - samples[i].count());
    known.samples.resize(known.cells.size() + 1);
    known.samples[known.cells.Insert(KeyIndex::Pair(groups[i], part.column))] = samples[i];
  }
  return samples;
}

std::vector<double> RunStatistics::Compare(const Expr& test, std::span<const NodeId> groups,
                                           Part part) {
  const std::vector<Moments> after = SamplesOf(test.args[0], Side::kMain, groups, part);
  const std::vector<Moments> before = SamplesOf(test.args[1], Side::kBaseline, groups, part);
  std::vector<double> results(groups.size());
  const auto p_value = test.op == Op::kSignificant ? WelchPValueIfSmall : WelchPValue;
  std::ranges::transform(after, before, results.begin(),
                         test.op == Op::kMarginOfError ? WelchMargin : p_value);
  return results;
}

Vector RunStatistics::Evaluate(const ExprPtr& expr, std::span<const NodeId> groups, Part part) {
  if (expr->op == Op::kRunCount) {
    return {groups.size(), false, Cell::Integer(tree_.atoms().runs(expr->side)->size())};
  }
  Vector out(groups.size(), expr->type().is_real);
  if (!ComparesRuns(expr->op)) {
    for (size_t i = 0; const Moments& sample : SamplesOf(expr->args[0], expr->side, groups, part)) {
      out.Set(i++, expr->op == Op::kPerRun ? sample.Mean() : std::sqrt(sample.Variance()));
    }
    return out;
  }
  const std::vector<double> results = Compare(*expr, groups, part);
  if (expr->op != Op::kSignificant) {
    std::ranges::transform(results, out.data(), Cell::Real);
    return out;
  }
  const Cutoffs& cutoffs = Recall(cutoffs_, expr, Side::kMain, part.self);
  TP_CHECK(!cutoffs.empty());
  for (size_t i = 0; i < groups.size(); ++i) {
    const double cutoff = cutoffs[tree_[groups[i]].level + 1][part.column == kWhole ? 0 : 1];
    if (!std::isnan(results[i])) out[i] = Cell::Boolean(results[i] <= cutoff);
  }
  return out;
}

Steps RunStatistics::AddPValues(const Expr& test, std::span<const NodeId> groups, Part part,
                                std::vector<double>& out) {
  while (!groups.empty()) {
    size_t count = 0;
    for (size_t atoms = 0; count < std::min(groups.size(), kBatchSize) && atoms < kAtomsInStep;) {
      atoms += tree_[groups[count++]].atom_count;
    }
    for (const double p : Compare(test, groups.first(count), part)) {
      if (!std::isnan(p)) out.push_back(p);
    }
    groups = groups.subspan(count);
    co_yield kPause;
  }
  co_return Status();
}

// The margins of a spread are tested among themselves, so that a spread changes no verdict in them.
Steps RunStatistics::FindCutoffs(ExprPtr test, bool self) {
  if (!Recall(cutoffs_, test, Side::kMain, self).empty()) co_return Status();
  std::vector<NodeId> all;
  co_await tree_.ListAll(all);
  std::vector<std::vector<NodeId>> by_key(tree_.level_count() + 1);
  for (const NodeId group : all) by_key[tree_[group].level + 1].push_back(group);

  const Spread* spread = tree_.atoms().spread();
  Cutoffs cutoffs;
  for (const std::vector<NodeId>& groups : by_key) {
    std::vector<double> of_groups;
    std::vector<double> of_cells;
    co_await AddPValues(*test, groups, {self}, of_groups);
    for (uint32_t column = 0; spread != nullptr && column < spread->size(); ++column) {
      co_await AddPValues(*test, groups, {self, column}, of_cells);
    }
    cutoffs.push_back(
        {LargestDiscovery(std::move(of_groups)), LargestDiscovery(std::move(of_cells))});
  }
  Recall(cutoffs_, test, Side::kMain, self) = std::move(cutoffs);
  co_return Status();
}

Steps RunStatistics::Prepare(ExprPtr expr, bool self) {
  if (!UsesRuns(*expr)) co_return Status();
  if (IsOverRuns(expr->op)) {
    if (Uses(*expr, Op::kRangeLength)) co_await tree_.atoms().MeasureRuns();
    if (expr->op == Op::kSignificant) co_await FindCutoffs(expr, self);
    co_return Status();
  }
  const bool leaves_group = expr->op == Op::kTotal || expr->op == Op::kParent;
  for (const ExprPtr& arg : expr->args) {
    co_await Prepare(arg, expr->op == Op::kSelf || (self && !leaves_group));
  }
  co_return Status();
}

}  // namespace tracepivot
