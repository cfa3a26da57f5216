// Aggregation in two stages. Rows are added to atoms, the smallest groups, in one pass; then any
// group, at any level, is the merge of its atoms' states. Formulas are composed only after that.

#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/base/steps.h"
#include "core/query/pivot/domains.h"
#include "core/query/pivot/tuning.h"

namespace tracepivot {

using AtomId = uint32_t;

class Accumulator {
 public:
  virtual ~Accumulator() = default;

  // `inputs` holds the aggregate's arguments, with a value for each of `atoms`.
  virtual void Add(std::span<const Vector> inputs, std::span<const AtomId> atoms,
                   const ReadContext& context) = 0;
  virtual void Finish() {}
  // `aggregate` may be any that SharesState() with the one that this was made for.
  [[nodiscard]] virtual Number Merge(const Expr& aggregate, std::span<const AtomId> atoms) = 0;
};

// Whether one accumulator serves both, as for a column's sum and average, or all its percentiles.
bool SharesState(const Expr& a, const Expr& b);

struct AccumulatorShape {
  const Expr& aggregate;
  bool real_input;
  AtomId atom_count;
  size_t row_count;
};

// For aggregates with a fixed-size state, and for those that keep every value.
std::unique_ptr<Accumulator> MakeMergingAccumulator(const AccumulatorShape& shape);
std::unique_ptr<Accumulator> MakeCollectingAccumulator(const AccumulatorShape& shape);

// count(), from counts that are known already.
std::unique_ptr<Accumulator> MakeRowCounts(std::vector<uint32_t> rows_in_atom);

// Rows that are read in one context.
struct RowsToAdd {
  RowBatch rows;
  std::span<const AtomId> atoms;  // One for each row. If empty, all rows are in atom 0.
  RowContext context;
};

Steps Accumulate(const Expr& aggregate, std::span<const RowsToAdd> parts, AtomId atom_count,
                 Tuning tuning, std::unique_ptr<Accumulator>& out);

}  // namespace tracepivot
