// One side's rows, divided into atoms: one for each distinct combination of all the keys' values.
// It keeps the aggregates that have been accumulated over them, but not the atom of each row:
// looking that up again costs less than the memory to keep it.

#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/query/pivot/atom_coder.h"
#include "core/query/pivot/row_selection.h"

namespace tracepivot {

class Grouping {
 public:
  Grouping(std::shared_ptr<const RowSelection> selection, std::vector<ExprPtr> keys, Tuning tuning);
  Grouping(const Grouping&) = delete;
  Grouping& operator=(const Grouping&) = delete;

  // Finds the atoms, and in the same pass prepares `aggregates`.
  Steps Compute(std::vector<ExprPtr> aggregates);

  [[nodiscard]] const std::shared_ptr<const RowSelection>& selection() const { return selection_; }
  [[nodiscard]] const std::vector<ExprPtr>& key_exprs() const { return key_exprs_; }
  [[nodiscard]] const std::vector<AtomKeys>& keys() const { return keys_; }
  [[nodiscard]] AtomId atom_count() const { return static_cast<AtomId>(rows_in_atom_.size()); }
  [[nodiscard]] uint32_t rows_in(AtomId atom) const { return rows_in_atom_[atom]; }
  // For a batch of the selected rows.
  [[nodiscard]] std::vector<AtomId> AtomsOf(RowBatch rows) const;

  // Does in steps the pass that AccumulatorFor() would otherwise do at once.
  Steps Prepare(std::vector<ExprPtr> aggregates);
  // Valid until another aggregate is prepared.
  Accumulator& AccumulatorFor(const ExprPtr& aggregate);

 private:
  // Stops early, having made a key real and dropped the coder, if that key's arithmetic outgrows
  // 64 bits.
  Steps FindAtoms(Accumulation accumulation);
  // Returns the level of such a key, if there is one.
  [[nodiscard]] std::optional<size_t> CodeRows(RowBatch rows, std::span<AtomId> atoms) const;
  [[nodiscard]] Accumulation StartMissing(std::span<const ExprPtr> aggregates) const;

  std::shared_ptr<const RowSelection> selection_;
  std::vector<ExprPtr> key_exprs_;
  Tuning tuning_;
  std::vector<AtomKeys> keys_;
  std::unique_ptr<AtomCoder> coder_;
  RowCounts rows_in_atom_;
  std::vector<Accumulated> accumulated_;
};

}  // namespace tracepivot
