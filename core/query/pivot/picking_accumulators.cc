// Aggregates that pick one of the values: the smallest, the largest, or the only one.

#include "core/base/strings.h"
#include "core/query/pivot/accumulator.h"

namespace tracepivot {
namespace {

using Inputs = std::span<const Vector>;
using Atoms = std::span<const AtomId>;

class Extremes final : public Accumulator {
 public:
  explicit Extremes(const AccumulatorShape& shape)
      : texts_(shape.aggregate.meaning.dictionary),
        is_real_(shape.real_input),
        wants_largest_(shape.aggregate.aggregate == AggregateOp::kMax) {}

  void Grow(AtomId atom_count) override { best_.resize(atom_count); }

  void Add(Inputs inputs, Atoms atoms, const ReadContext& /*context*/) override {
    const Cell* cells = inputs[0].data();
    Cell* best = best_.data();
    if (texts_ != nullptr) {
      for (size_t i = 0; i < atoms.size(); ++i) Offer(cells[i], best[atoms[i]]);
      return;
    }
    const bool has_one_record = best_.size() == 1 && !best->is_null();
    const size_t first = has_one_record ? inputs[0].SkipShortOf(*best, wants_largest_, 0) : 0;
    // Most rows are no record, and this tells so in one comparison for either type and direction.
    const int64_t direction_flip = wants_largest_ ? 0 : -1;
    const auto merit = [direction_flip, is_real = is_real_](Cell cell) {
      return cell.is_null() ? INT64_MIN : FlipIfNegative(cell.integer(), is_real) ^ direction_flip;
    };
    for (size_t i = first; i < atoms.size(); ++i) {
      Cell& record = best[atoms[i]];
      if (merit(cells[i]) > merit(record) || record.is_null()) record = cells[i];
    }
  }

  Number Merge(const Expr& /*aggregate*/, Atoms atoms) override {
    Cell best;
    for (const AtomId atom : atoms) Offer(best_[atom], best);
    return {best, is_real_};
  }

 private:
  void Offer(Cell candidate, Cell& best) const {
    if (candidate.is_null() || candidate == best) return;
    if (best.is_null() || IsLess(best, candidate) == wants_largest_) best = candidate;
  }

  [[nodiscard]] bool IsLess(Cell a, Cell b) const {
    if (texts_ != nullptr) return CompareNatural((*texts_)[a.code()], (*texts_)[b.code()]) < 0;
    return is_real_ ? a.real() < b.real() : a.integer() < b.integer();
  }

  std::vector<Cell> best_;
  const StringPool* texts_;
  bool is_real_;
  bool wants_largest_;
};

class UniqueValues final : public Accumulator {
 public:
  explicit UniqueValues(const AccumulatorShape& shape) : is_real_(shape.real_input) {}

  void Grow(AtomId atom_count) override { states_.resize(atom_count); }
  [[nodiscard]] bool IsSettled() const override {
    return states_.size() == 1 && states_[0].differs;
  }

  void Add(Inputs inputs, Atoms atoms, const ReadContext& /*context*/) override {
    for (size_t i = 0; i < atoms.size(); ++i) states_[atoms[i]].Add(inputs[0][i]);
  }

  Number Merge(const Expr& /*aggregate*/, Atoms atoms) override {
    State merged;
    for (const AtomId atom : atoms) {
      merged.Add(states_[atom].value);
      if (merged.differs || states_[atom].differs) return {};
    }
    return {merged.value, is_real_};
  }

 private:
  struct State {
    Cell value;
    bool differs = false;

    void Add(Cell next) {
      if (next.is_null()) return;
      differs |= !value.is_null() && value != next;
      value = next;
    }
  };

  std::vector<State> states_;
  bool is_real_;
};

}  // namespace

std::unique_ptr<Accumulator> MakePickingAccumulator(const AccumulatorShape& shape) {
  if (shape.aggregate.aggregate == AggregateOp::kUnique)
    return std::make_unique<UniqueValues>(shape);
  return std::make_unique<Extremes>(shape);
}

}  // namespace tracepivot
