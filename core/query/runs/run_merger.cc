#include "core/query/runs/run_merger.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace tracepivot {
namespace {

// With so many atoms in the average run, a binary search finds its end sooner than a scan.
constexpr size_t kLongRun = 128;

}  // namespace

bool RunMerger::CanMerge(const Expr& value, const AtomTable& table, Part part) {
  return value.op == Op::kAggregate && !table.has_region_keys() &&
         (table.spread() == nullptr || part.column != kWhole);
}

RunMerger::RunMerger(GroupTree& tree, const ExprPtr& aggregate, Part part)
    : tree_(tree),
      aggregate_(*aggregate),
      part_(part),
      accumulator_(tree.GroupingOf(kRootNode, aggregate->side).AccumulatorFor(aggregate)) {}

std::span<const double> RunMerger::Merge(NodeId group) {
  const AtomTable& table = tree_.atoms();
  const Side side = aggregate_.side;
  const std::span<const AtomId> atoms = tree_.OwnAtomsOf(group, side, part_, scratch_);
  if (atoms.empty()) return {};
  const size_t most = std::min<size_t>(atoms.size(), table.runs(side)->size() + 1);
  if (most > ends_.size()) {
    runs_.resize(most);
    ends_.resize(most);
    values_.resize(most);
  }
  const uint32_t* run_of_atom = table.runs_of_atoms().data();
  size_t count = atoms.size() / kLongRun >= most ? SearchForEnds(atoms, run_of_atom)
                                                 : ScanForEnds(atoms, run_of_atom);
  if (runs_[count - 1] == table.runs(side)->size()) --count;  // In no run.
  accumulator_.MergeEach(aggregate_, table.Renumber(atoms, 0, side, part_, scratch_).data(),
                         {ends_.data(), count}, values_.data());
  return {values_.data(), count};
}

size_t RunMerger::SearchForEnds(std::span<const AtomId> atoms, const uint32_t* run_of_atom) {
  const auto run_of = [run_of_atom](AtomId atom) { return run_of_atom[atom]; };
  size_t count = 0;
  for (auto end = atoms.begin(); end != atoms.end(); ++count) {
    runs_[count] = run_of(*end);
    end = std::ranges::upper_bound(end, atoms.end(), runs_[count], {}, run_of);
    ends_[count] = static_cast<uint32_t>(end - atoms.begin());
  }
  return count;
}

[[gnu::noinline]] size_t RunMerger::ScanForEnds(std::span<const AtomId> atoms,
                                                const uint32_t* run_of_atom) {
  uint32_t* const runs = runs_.data();
  uint32_t* const ends = ends_.data();
  const size_t count = atoms.size();
  // An innermost group has one atom in each run. The last loop would do, but is slower: its
  // stores go to places that depend on what it loads.
  if (count <= ends_.size()) {
    uint32_t repeats = 0;
#pragma unroll 4
    for (uint32_t i = 0; i < count; ++i) runs[i] = run_of_atom[atoms[i]];
    for (uint32_t i = 1; i < count; ++i) repeats |= runs[i] == runs[i - 1] ? 1 : 0;
    std::iota(ends, ends + count, 1);
    if (repeats == 0) return count;
  }
  size_t place = 0;
  for (uint32_t last = run_of_atom[atoms[0]], i = 0; i < count; ++i) {
    const uint32_t run = run_of_atom[atoms[i]];
    place += std::exchange(last, run) != run ? 1 : 0;
    runs[place] = run;
    ends[place] = i + 1;
  }
  return place + 1;
}

}  // namespace tracepivot
