// Numbers the distinct combinations of group keys, in order of first appearance. Those that are new
// in one streak are in the order in which their other keys first appeared.

#pragma once

#include <span>
#include <vector>

#include "core/query/pivot/accumulator.h"
#include "core/query/pivot/key_coders.h"

namespace tracepivot {

// One key's value for each atom. With several keys, many atoms share a value.
struct AtomKeys {
  Meaning meaning;
  std::vector<Cell> values;
  std::vector<uint32_t> places;  // By atom: where its value is.

  [[nodiscard]] Cell value(AtomId atom) const { return values[places[atom]]; }
};

class AtomCoder {
 public:
  AtomCoder(const std::vector<AtomKeys>& keys, bool direct);

  // Call it for each level in turn. `ids` ends up as the atoms.
  void Code(size_t level, const Vector& values, std::span<uint32_t> ids);

  // In place of Code() for the last of several levels, when all the rows have one value there. It
  // codes each combination of the other keys once, and adds the rows to `counts`. For the ids
  // 2 0 2 2, it codes the pairs (0, value) and (2, value), and counts 1 row and 3.
  void CodeStreak(Cell value, std::span<uint32_t> ids, RowCounts& counts);
  // Those combinations, so far.
  [[nodiscard]] uint32_t outer_count() const { return CountAt(values_.size() - 2); }

  // Without keys, all rows are one atom.
  [[nodiscard]] AtomId atom_count() const {
    return values_.empty() ? 1 : CountAt(values_.size() - 1);
  }
  void ListKeys(std::vector<AtomKeys>& keys) const;

 private:
  [[nodiscard]] uint32_t CountAt(size_t level) const {
    return level == 0 ? values_[0].size() : pairs_[level].size();
  }

  std::vector<ValueCoder> values_;
  std::vector<PairCoder> pairs_;  // Of the levels above, with this level. The first is unused.
  std::vector<uint32_t> inner_;
};

}  // namespace tracepivot
