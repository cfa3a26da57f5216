// One side's rows, divided into atoms: one for each distinct combination of all the keys' values.
// It keeps the aggregates that have been accumulated over them, but not the atom of each row:
// looking that up again costs less than the memory to keep it.
//
// It may also be divided by classes of regions. The class is then one more key, the last. A row is
// in an atom of every class that it meets, and there it is clipped to that class.

#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/query/pivot/atom_coder.h"
#include "core/query/pivot/row_selection.h"
#include "core/query/regions/rows_by_class.h"

namespace tracepivot {

// Some rows of one class of regions, in the table's order.
struct Stretch {
  RowBatch rows;
  uint32_t region_class = 0;
  size_t next = 0;  // How far the class's rows have been gone through.
  std::vector<RowId> room;
};

class Grouping {
 public:
  // `by_class` may be null, and then all rows are in class 0.
  Grouping(std::shared_ptr<const RowSelection> selection, std::vector<ExprPtr> keys, Tuning tuning,
           std::unique_ptr<const RowsByClass> by_class = nullptr);
  Grouping(const Grouping&) = delete;
  Grouping& operator=(const Grouping&) = delete;

  // Finds the atoms, and in the same pass prepares `aggregates`.
  Steps Compute(std::vector<ExprPtr> aggregates);

  [[nodiscard]] const std::shared_ptr<const RowSelection>& selection() const { return selection_; }
  [[nodiscard]] const std::vector<ExprPtr>& key_exprs() const { return key_exprs_; }
  [[nodiscard]] const std::vector<AtomKeys>& keys() const { return keys_; }
  [[nodiscard]] AtomId atom_count() const { return static_cast<AtomId>(rows_in_atom_.size()); }
  [[nodiscard]] uint32_t rows_in(AtomId atom) const { return rows_in_atom_[atom]; }

  [[nodiscard]] uint32_t ClassOf(AtomId atom) const {
    return by_class_ ? keys_.back().value(atom).code() : 0;
  }
  [[nodiscard]] RowBatch RowsOf(uint32_t region_class) const {
    return by_class_ ? by_class_->rows(region_class) : selection_->rows();
  }
  [[nodiscard]] RowContext ContextOf(uint32_t region_class) const;

  // Goes through all the rows: `for (Stretch stretch; grouping.Advance(stretch, kBatchSize);)`.
  bool Advance(Stretch& stretch, size_t most_rows) const;
  // As ContextOf() its class, but it may read quicker.
  [[nodiscard]] RowContext ContextFor(const Stretch& stretch) const;
  // For any of a class's rows.
  [[nodiscard]] std::vector<AtomId> AtomsOf(RowBatch rows, uint32_t region_class = 0) const;
  // For each atom of a grouping by the same keys, the atom here that holds its rows. Each of its
  // classes must lie within one of ours, which `classes` gives.
  [[nodiscard]] std::vector<AtomId> AtomsHolding(const Grouping& finer,
                                                 std::span<const uint32_t> classes) const;

  // Does in steps the pass that AccumulatorFor() would otherwise do at once.
  Steps Prepare(std::vector<ExprPtr> aggregates);
  // Valid until another aggregate is prepared.
  Accumulator& AccumulatorFor(const ExprPtr& aggregate);

 private:
  // Stops early, having made a key real and dropped the coder, if that key's arithmetic outgrows
  // 64 bits.
  Steps FindAtoms(Accumulation accumulation);
  // Codes and counts a stretch's rows. Like CodeRows(), it returns the level of such a key, if any.
  [[nodiscard]] std::optional<size_t> AddRows(const Stretch& stretch, std::span<AtomId> atoms,
                                              bool& met_streak);
  [[nodiscard]] std::optional<size_t> CodeRows(RowBatch rows, uint32_t region_class,
                                               size_t level_count, std::span<AtomId> atoms) const;
  // How many of the first rows agree in the last key, as the rows of one run do. 0 if they are too
  // few to gain from it.
  [[nodiscard]] size_t StreakLength(RowBatch rows) const;
  [[nodiscard]] Vector KeysOf(const RowDomain& batch, uint32_t region_class, size_t level) const;
  [[nodiscard]] Accumulation StartMissing(std::span<const ExprPtr> aggregates) const;

  std::shared_ptr<const RowSelection> selection_;
  std::vector<ExprPtr> key_exprs_;
  Tuning tuning_;
  std::unique_ptr<const RowsByClass> by_class_;
  std::vector<AtomKeys> keys_;
  std::unique_ptr<AtomCoder> coder_;
  RowCounts rows_in_atom_;
  std::vector<Accumulated> accumulated_;
};

}  // namespace tracepivot
