// Aggregates whose state has a fixed size.

#include <utility>

#include "core/base/strings.h"
#include "core/query/pivot/accumulator.h"

namespace tracepivot {
namespace {

using Inputs = std::span<const Vector>;
using Atoms = std::span<const AtomId>;

class Counts final : public Accumulator {
 public:
  explicit Counts(std::vector<uint32_t> counts) : counts_(std::move(counts)) {}

  void Grow(AtomId atom_count) override { counts_.resize(atom_count); }

  void Add(Inputs inputs, Atoms atoms, const ReadContext& /*context*/) override {
    for (size_t i = 0; i < atoms.size(); ++i) {
      counts_[atoms[i]] += inputs.empty() || !inputs[0][i].is_null() ? 1 : 0;
    }
  }

  Number Merge(const Expr& /*aggregate*/, Atoms atoms) override {
    int64_t count = 0;
    for (const AtomId atom : atoms) count += counts_[atom];
    return count;
  }

 private:
  std::vector<uint32_t> counts_;
};

class IntegerSums final : public Accumulator {
 public:
  void Grow(AtomId atom_count) override { states_.resize(atom_count); }

  void Add(Inputs inputs, Atoms atoms, const ReadContext& /*context*/) override {
    const Cell* cells = inputs[0].data();
    State* states = states_.data();
    if (CannotWrap(inputs[0])) return AddSmall(cells, atoms);
    for (size_t i = 0; i < atoms.size(); ++i) {
      State& state = states[atoms[i]];
      const int64_t value = cells[i].is_null() ? 0 : cells[i].integer();
      state.count += cells[i].is_null() ? 0 : 1;
      if (__builtin_add_overflow(state.sum, value, &state.sum)) [[unlikely]] {
        state.wraps += value < 0 ? -1 : 1;
      }
    }
  }

  Number Merge(const Expr& aggregate, Atoms atoms) override {
    constexpr __int128 kWrap = __int128{1} << 64;
    __int128 sum = 0;
    int64_t count = 0;
    for (const AtomId atom : atoms) {
      sum += states_[atom].sum + (states_[atom].wraps * kWrap);
      count += states_[atom].count;
    }
    if (count == 0) return {};
    const bool averages = aggregate.aggregate == AggregateOp::kAvg;
    if (averages && !aggregate.type().is_real) sum = (sum + (sum < 0 ? -count : count) / 2) / count;
    const bool fits = sum > INT64_MIN && sum <= INT64_MAX;
    const Number total =
        fits ? Number(static_cast<int64_t>(sum)) : Number(static_cast<double>(sum));
    return averages && aggregate.type().is_real ? total / count : total;
  }

 private:
  struct State {
    int64_t sum = 0;
    uint32_t count = 0;
    int32_t wraps = 0;
  };

  // True for a batch without nulls or negatives, while all values so far add up to less than 2^62.
  bool CannotWrap(const Vector& values) {
    uint64_t bits = 0;
#pragma clang loop interleave_count(4)
    for (const Cell cell : std::span(values.data(), values.size())) {
      bits |= static_cast<uint64_t>(cell.integer());
    }
    bound_ += static_cast<double>(bits) * static_cast<double>(values.size());
    return bound_ < 0x1p62;
  }

  void AddSmall(const Cell* cells, Atoms atoms) {
    State* states = states_.data();
    if (states_.size() == 1) {
      int64_t sum = 0;
      for (const Cell cell : std::span(cells, atoms.size())) sum += cell.integer();
      states->sum += sum;
      states->count += static_cast<uint32_t>(atoms.size());
      return;
    }
#pragma unroll 4
    for (size_t i = 0; i < atoms.size(); ++i) {
      State& state = states[atoms[i]];
      state.sum += cells[i].integer();
      ++state.count;
    }
  }

  std::vector<State> states_;
  double bound_ = 0;
};

// Carries the rounding error of every addition, so the order of the rows hardly matters.
class CompensatedSum {
 public:
  void Add(double value) {
    const double next = sum_ + value;
    const double taken = next - sum_;
    error_ += (sum_ - (next - taken)) + (value - taken);
    sum_ = next;
  }
  void Add(const CompensatedSum& other) {
    Add(other.sum_);
    error_ += other.error_;
  }
  [[nodiscard]] double value() const { return sum_ + error_; }

 private:
  double sum_ = 0;
  double error_ = 0;
};

class RealSums final : public Accumulator {
 public:
  void Grow(AtomId atom_count) override { states_.resize(atom_count); }

  void Add(Inputs inputs, Atoms atoms, const ReadContext& /*context*/) override {
    const Cell* cells = inputs[0].data();
    State* states = states_.data();
    if (states_.size() == 1) return AddToOnlyAtom({cells, atoms.size()});
#pragma unroll 4
    for (size_t i = 0; i < atoms.size(); ++i) states[atoms[i]].Add(cells[i]);
  }

  Number Merge(const Expr& aggregate, Atoms atoms) override {
    CompensatedSum sum;
    int64_t count = 0;
    for (const AtomId atom : atoms) {
      sum.Add(states_[atom].sum);
      count += states_[atom].count;
    }
    if (count == 0) return {};
    return aggregate.aggregate == AggregateOp::kAvg ? Number(sum.value()) / count : sum.value();
  }

 private:
  struct State {
    CompensatedSum sum;
    uint32_t count = 0;

    void Add(Cell cell) {
      sum.Add(cell.real());  // As a real, null is a zero.
      count += cell.is_null() ? 0 : 1;
    }
  };

  // A copy stays in registers, so no addition waits for the store of the one before.
  void AddToOnlyAtom(std::span<const Cell> cells) {
    State state = states_[0];
    for (const Cell cell : cells) state.Add(cell);
    states_[0] = state;
  }

  std::vector<State> states_;
};

class WeightedAverages final : public Accumulator {
 public:
  void Grow(AtomId atom_count) override { states_.resize(atom_count); }

  void Add(Inputs inputs, Atoms atoms, const ReadContext& /*context*/) override {
    for (size_t i = 0; i < atoms.size(); ++i) {
      if (inputs[0][i].is_null() || inputs[1][i].is_null()) continue;
      const double weight = inputs[1].Get(i).ToDouble();
      states_[atoms[i]].products.Add(inputs[0].Get(i).ToDouble() * weight);
      states_[atoms[i]].weights.Add(weight);
    }
  }

  Number Merge(const Expr& /*aggregate*/, Atoms atoms) override {
    State merged;
    for (const AtomId atom : atoms) {
      merged.products.Add(states_[atom].products);
      merged.weights.Add(states_[atom].weights);
    }
    return merged.products.value() / merged.weights.value();
  }

 private:
  struct State {
    CompensatedSum products;
    CompensatedSum weights;
  };

  std::vector<State> states_;
};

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
    // Most rows are no record, and this tells so in one comparison for either type and direction.
    const int64_t negative_flip = is_real_ ? INT64_MAX : 0;
    const int64_t direction_flip = wants_largest_ ? 0 : -1;
    const auto merit = [=](Cell cell) {
      const int64_t bits = cell.integer();
      return cell.is_null() ? INT64_MIN : bits ^ ((bits >> 63) & negative_flip) ^ direction_flip;
    };
    if (best_.size() == 1 && !best->is_null()) {
      const int64_t record = merit(*best);
      int64_t records = 0;
      for (size_t i = 0; i < atoms.size(); ++i) records += merit(cells[i]) > record ? 1 : 0;
      if (records == 0) return;
    }
    for (size_t i = 0; i < atoms.size(); ++i) {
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

std::unique_ptr<Accumulator> MakeRowCounts(std::vector<uint32_t> rows_in_atom) {
  return std::make_unique<Counts>(std::move(rows_in_atom));
}

std::unique_ptr<Accumulator> MakeMergingAccumulator(const AccumulatorShape& shape) {
  switch (shape.aggregate.aggregate) {
    case AggregateOp::kCount:
      return MakeRowCounts({});
    case AggregateOp::kMin:
    case AggregateOp::kMax:
      return std::make_unique<Extremes>(shape);
    case AggregateOp::kUnique:
      return std::make_unique<UniqueValues>(shape);
    case AggregateOp::kWeightedAvg:
      return std::make_unique<WeightedAverages>();
    default:
      if (shape.real_input) return std::make_unique<RealSums>();
      return std::make_unique<IntegerSums>();
  }
}

}  // namespace tracepivot
