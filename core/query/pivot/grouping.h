// One side's rows, divided into atoms: one for each distinct combination of all the keys' values.
// It keeps the aggregates that have been accumulated over them.

#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/query/pivot/accumulator.h"
#include "core/query/pivot/row_selection.h"

namespace tracepivot {

struct AtomKeys {
  Meaning meaning;
  std::vector<Cell> values;  // By atom.
};

class Grouping {
 public:
  Grouping(std::shared_ptr<const RowSelection> selection, std::vector<ExprPtr> keys, Tuning tuning);

  Steps Compute();

  [[nodiscard]] const std::shared_ptr<const RowSelection>& selection() const { return selection_; }
  [[nodiscard]] const std::vector<ExprPtr>& key_exprs() const { return key_exprs_; }
  [[nodiscard]] const std::vector<AtomKeys>& keys() const { return keys_; }
  [[nodiscard]] AtomId atom_count() const { return static_cast<AtomId>(rows_in_atom_.size()); }
  [[nodiscard]] uint32_t rows_in(AtomId atom) const { return rows_in_atom_[atom]; }
  // `index` counts in the selection.
  [[nodiscard]] AtomId atom_at(size_t index) const { return atoms_.empty() ? 0 : atoms_[index]; }

  // Does in steps the pass that AccumulatorFor() would otherwise do at once.
  Steps Prepare(ExprPtr aggregate);
  // Valid until another aggregate is prepared.
  Accumulator& AccumulatorFor(const ExprPtr& aggregate);

 private:
  struct Accumulated {
    ExprPtr aggregate;
    std::unique_ptr<Accumulator> accumulator;
  };

  // Stops early, having made a key real, if that key's arithmetic outgrows 64 bits.
  Steps AssignAtoms(bool& finished);
  Accumulator* Find(const Expr& aggregate);

  std::shared_ptr<const RowSelection> selection_;
  std::vector<ExprPtr> key_exprs_;
  Tuning tuning_;
  std::vector<AtomKeys> keys_;
  std::vector<AtomId> atoms_;
  std::vector<uint32_t> rows_in_atom_;
  std::vector<Accumulated> accumulated_;
};

}  // namespace tracepivot
