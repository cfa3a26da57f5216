// The atoms of all sides of a pivot, numbered one side after the other, with the column of the
// spread and the run that each belongs to.
//
// Lists of atoms are kept in the order of side, column and run. So a cell of a group, or one run of
// it, is found by a binary search, and needs no list of its own.

#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "core/query/pivot/spread.h"
#include "core/query/regions/region_layers.h"
#include "core/query/runs/runs.h"

namespace tracepivot {

class AtomTable {
 public:
  // Each of `sides` is grouped by its spec's KeysOfRows().
  AtomTable(std::vector<GroupingSpec> specs, std::vector<std::shared_ptr<Grouping>> sides,
            Tuning tuning);
  AtomTable(const AtomTable&) = delete;
  AtomTable& operator=(const AtomTable&) = delete;

  Steps Compute();

  [[nodiscard]] bool HasKeysOf(std::span<const GroupingSpec> specs) const;
  [[nodiscard]] const std::vector<std::shared_ptr<Grouping>>& sides() const { return sides_; }
  [[nodiscard]] size_t group_key_count() const { return specs_.front().keys.size(); }
  [[nodiscard]] const Expr& key(size_t level) const { return *specs_.front().keys[level]; }
  // Whether no two atoms of a side have the same values of the group keys.
  [[nodiscard]] bool has_only_group_keys() const { return !spread_ && runs_.empty(); }
  // Whether a row can be in several atoms.
  [[nodiscard]] bool has_region_keys() const { return layers_ != nullptr; }
  // Each is null if the view has no such key.
  [[nodiscard]] const Spread* spread() const { return spread_.get(); }
  [[nodiscard]] const Runs* runs(Side side) const {
    return runs_.empty() ? nullptr : &runs_[static_cast<size_t>(side)];
  }
  [[nodiscard]] bool has_rows_in_no_run() const {
    return std::ranges::any_of(some_atom_of_run_,
                               [](const auto& by_run) { return by_run.back().has_value(); });
  }
  // Lets RangeLength() be asked about runs.
  Steps MeasureRuns();

  // By side. `place` is the key's in GroupingSpec::AllKeys().
  [[nodiscard]] std::vector<const AtomKeys*> KeysAt(size_t place) const;
  [[nodiscard]] std::vector<AtomId> AllInOrder() const;
  [[nodiscard]] bool IsInBaseline(AtomId atom) const { return atom >= main_count_; }
  [[nodiscard]] uint32_t rows_in(AtomId atom) const {
    return IsInBaseline(atom) ? finest_.back()->rows_in(atom - main_count_)
                              : finest_.front()->rows_in(atom);
  }
  // How many rows a list has on the main side, and whether it has any in the baseline.
  [[nodiscard]] std::pair<uint32_t, bool> Count(std::span<const AtomId> atoms) const {
    const Grouping& main = *finest_.front();
    uint32_t count = 0;
    for (const AtomId atom : atoms) {
      // Only without keys can an atom have no rows, and then it is its side's only one.
      if (IsInBaseline(atom)) return {count, rows_in(atom) > 0};
      count += main.rows_in(atom);
    }
    return {count, false};
  }
  [[nodiscard]] std::span<const uint32_t> runs_of_atoms() const { return run_of_atom_; }
  [[nodiscard]] uint32_t RunOf(AtomId atom) const { return run_of_atom_[atom]; }

  // Those of a list that are on the side, and in the part's column and run. These two return a span
  // that may point into `scratch`, as `atoms` may for the second.
  std::span<const AtomId> Narrow(std::span<const AtomId> atoms, Side side, Part part,
                                 std::vector<AtomId>& scratch) const;
  // As GroupingOf() numbers them. `key_count` is how many group keys a group has values for.
  std::span<const AtomId> Renumber(std::span<const AtomId> atoms, size_t key_count, Side side,
                                   Part part, std::vector<AtomId>& scratch) const;

  // Where such a group's aggregates are accumulated.
  [[nodiscard]] Grouping& GroupingOf(size_t key_count, Side side, Part part) const;
  [[nodiscard]] std::vector<Grouping*> GroupingsOf(Side side) const;
  // The time of the group that has these atoms. A run that is no set of regions does not narrow it.
  [[nodiscard]] RowContext ContextOf(std::span<const AtomId> atoms, size_t key_count, Side side,
                                     Part part) const;
  [[nodiscard]] int64_t RangeLength(std::span<const AtomId> atoms, size_t key_count, Side side,
                                    Part part) const;

 private:
  void FindColumns();
  Steps FindRuns(size_t side);
  [[nodiscard]] AtomId size() const;
  [[nodiscard]] bool has_runs_of_regions() const { return IsAboutRegions(specs_.front().run); }
  [[nodiscard]] const RegionLayers::Layer& LayerOf(size_t key_count, Part part) const {
    return layers_->LayerOf({key_count, part.column != kWhole, part.run != kWhole});
  }

  std::vector<GroupingSpec> specs_;
  std::vector<std::shared_ptr<Grouping>> sides_;
  Tuning tuning_;
  std::unique_ptr<RegionLayers> layers_;
  std::vector<const Grouping*> finest_;  // By side: whose atoms these are.
  AtomId main_count_ = 0;
  std::unique_ptr<Spread> spread_;
  std::vector<Runs> runs_;  // By side.
  std::vector<uint32_t> run_of_atom_;
  // By side and run. The last is for the rows in no run.
  std::vector<std::vector<std::optional<AtomId>>> some_atom_of_run_;
  mutable std::vector<bool> is_listed_;  // All false between calls.
};

// Makes `atoms`, which may be `scratch` already, a list that can be changed.
inline void CopyToScratch(std::span<const AtomId> atoms, std::vector<AtomId>& scratch) {
  if (atoms.data() != scratch.data()) scratch.assign(atoms.begin(), atoms.end());
}

}  // namespace tracepivot
