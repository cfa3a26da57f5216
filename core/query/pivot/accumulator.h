// Aggregation in two stages. Rows are added to atoms, the smallest groups, in one pass; then any
// group, at any level, is the merge of its atoms' states. Formulas are composed only after that.

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/query/pivot/domains.h"
#include "core/query/pivot/tuning.h"

namespace tracepivot {

using AtomId = uint32_t;

// How many rows each atom has. Counted once, so that no aggregate has to count its own.
using RowCounts = std::vector<uint32_t>;
void CountRows(std::span<const AtomId> atoms, AtomId atom_count, RowCounts& counts);

class Accumulator {
 public:
  virtual ~Accumulator() = default;

  // Makes room for atoms as they are discovered.
  virtual void Grow(AtomId atom_count) = 0;
  // `inputs` holds the aggregate's arguments, with a value for each of `atoms`.
  virtual void Add(std::span<const Vector> inputs, std::span<const AtomId> atoms,
                   const ReadContext& context) = 0;
  // Whether no further row of the present atoms could change a result.
  [[nodiscard]] virtual bool IsSettled() const { return false; }
  // `aggregate` may be any that SharesState() with the one that this was made for.
  [[nodiscard]] virtual Number Merge(const Expr& aggregate, std::span<const AtomId> atoms) = 0;
  // Merges each of the lists that lie side by side in `atoms`, up to each of `ends`. Every list
  // must have rows. Null is NaN.
  virtual void MergeEach(const Expr& aggregate, const AtomId* atoms, std::span<const uint32_t> ends,
                         double* out);
};

// Whether one accumulator serves both, as for a column's sum and average, or all its percentiles.
bool SharesState(const Expr& a, const Expr& b);

struct AccumulatorShape {
  const Expr& aggregate;
  bool real_input;
  // If set, the input is the digits of Decimals, and results are reals: divided by this.
  std::optional<double> divisor;
  const RowCounts& rows;  // Complete by the time of the first merge.
  Tuning tuning;
};

// For aggregates that add up, those that pick one value, and those that keep every value.
std::unique_ptr<Accumulator> MakeSummingAccumulator(const AccumulatorShape& shape);
std::unique_ptr<Accumulator> MakePickingAccumulator(const AccumulatorShape& shape);
std::unique_ptr<Accumulator> MakeCollectingAccumulator(const AccumulatorShape& shape);
// For stddev().
std::unique_ptr<Accumulator> MakeDeviationAccumulator();

struct Accumulated {
  ExprPtr aggregate;
  std::unique_ptr<Accumulator> accumulator;
};

// Null if none of them serves the aggregate.
Accumulator* FindAccumulator(std::span<const Accumulated> among, const Expr& aggregate);

// Feeds several aggregates from one pass over the rows. If arithmetic on a row outgrows 64 bits,
// that aggregate starts again in reals, which takes one more pass.
class Accumulation {
 public:
  // The caller counts the rows that it adds, and keeps `rows` for as long as the accumulators.
  Accumulation(const RowCounts& rows, Tuning tuning) : rows_(&rows), tuning_(tuning) {}

  void Include(const ExprPtr& aggregate);
  [[nodiscard]] bool needs_pass() const { return !running_.empty(); }

  // How many rows to add at once. When states outgrow the processor's cache, each aggregate should
  // have it to itself for a good while.
  [[nodiscard]] size_t StretchFor(AtomId atom_count) const;
  void Add(RowBatch rows, const RowContext& context, std::span<const AtomId> atoms,
           AtomId atom_count);
  // Moves the aggregates that are complete to `finished`.
  void EndPass(AtomId atom_count, std::vector<Accumulated>& finished);

 private:
  struct Running : Accumulated {
    std::vector<ExprPtr> inputs;
    bool real_input = false;
    bool outgrown = false;
  };

  void Start(const ExprPtr& aggregate, bool real_input);

  const RowCounts* rows_;
  Tuning tuning_;
  std::vector<Running> running_;
};

}  // namespace tracepivot
