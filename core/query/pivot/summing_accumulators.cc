// Aggregates that add up: counts, sums and averages. The time goes to updating each group's sum in
// memory, so adding straight from packed columns, or in 32 bits, gains nothing.

#include <array>

#include "core/query/pivot/accumulator.h"
#include "core/storage/cell_pair.h"

namespace tracepivot {
namespace {

using Inputs = std::span<const Vector>;
using Atoms = std::span<const AtomId>;

// Unrolled by hand, since only then do Wasm's loads get constant offsets.
template <typename Add>
void ForEachRow(Atoms atoms, const Cell* cells, Add add) {
  const AtomId* atom = atoms.data();
  for (const AtomId* end = atom + (atoms.size() & ~size_t{3}); atom != end; atom += 4, cells += 4) {
    const std::array four = {atom[0], atom[1], atom[2], atom[3]};
#pragma unroll
    for (size_t i = 0; i < four.size(); ++i) add(four[i], cells[i]);
  }
#pragma clang loop unroll(disable)
  for (size_t i = 0; i < atoms.size() % 4; ++i) add(atom[i], cells[i]);
}

// How many of each atom's rows have a value. Columns without nulls cost it nothing.
class ValueCounts {
 public:
  explicit ValueCounts(const RowCounts& rows) : rows_(rows) {}

  void Add(const Vector& values, Atoms atoms, size_t atom_count) {
    const Cell* cells = values.data();
    if (!HasNull({cells, atoms.size()})) return;
    nulls_.resize(atom_count);
    uint32_t* const nulls = nulls_.data();
    ForEachRow(atoms, cells,
               [nulls](AtomId atom, Cell cell) { nulls[atom] += cell.is_null() ? 1 : 0; });
  }

  [[nodiscard]] int64_t Of(Atoms atoms) const {
    int64_t count = 0;
#pragma clang loop vectorize(disable) unroll(disable)
    for (const AtomId atom : atoms)
      count += rows_[atom] - (atom < nulls_.size() ? nulls_[atom] : 0);
    return count;
  }

 private:
  const RowCounts& rows_;
  std::vector<uint32_t> nulls_;
};

class Counts final : public Accumulator {
 public:
  explicit Counts(const AccumulatorShape& shape)
      : counts_(shape.rows), counts_rows_(shape.aggregate.args.empty()) {}

  void Grow(AtomId atom_count) override { atom_count_ = atom_count; }
  [[nodiscard]] bool IsSettled() const override { return counts_rows_; }

  void Add(Inputs inputs, Atoms atoms, const ReadContext& /*context*/) override {
    counts_.Add(inputs[0], atoms, atom_count_);
  }

  Number Merge(const Expr& /*aggregate*/, Atoms atoms) override { return counts_.Of(atoms); }

 private:
  ValueCounts counts_;
  bool counts_rows_;
  AtomId atom_count_ = 0;
};

class IntegerSums final : public Accumulator {
 public:
  explicit IntegerSums(const AccumulatorShape& shape)
      : counts_(shape.rows), divisor_(shape.divisor) {}

  void Grow(AtomId atom_count) override { sums_.resize(atom_count); }

  void Add(Inputs inputs, Atoms atoms, const ReadContext& /*context*/) override {
    const Cell* cells = inputs[0].data();
    if (CannotWrap(inputs[0])) return AddSmall(cells, atoms);
    counts_.Add(inputs[0], atoms, sums_.size());
    wraps_.resize(sums_.size());
    int64_t* const sums = sums_.data();
    for (size_t i = 0; i < atoms.size(); ++i) {
      const int64_t value = cells[i].is_null() ? 0 : cells[i].integer();
      if (int64_t& sum = sums[atoms[i]]; __builtin_add_overflow(sum, value, &sum)) [[unlikely]] {
        wraps_[atoms[i]] += value < 0 ? -1 : 1;
      }
    }
  }

  Number Merge(const Expr& aggregate, Atoms atoms) override {
    const int64_t count = counts_.Of(atoms);
    if (count == 0) return {};
    const bool averages = aggregate.aggregate == AggregateOp::kAvg;
    const int64_t parts = averages && !aggregate.type().is_real ? count : 1;
    const Number total =
        wraps_.empty() ? SumOf<int64_t>(atoms, parts) : SumOf<__int128>(atoms, parts);
    // One division, so one rounding: the average of 0.1 and 0.2 is 0.15.
    if (averages && aggregate.type().is_real) return total / (Number(divisor_.value_or(1)) * count);
    return divisor_ ? total / *divisor_ : total;
  }

  void MergeEach(const Expr& aggregate, const AtomId* atoms, std::span<const uint32_t> ends,
                 double* out) override {
    if (aggregate.aggregate != AggregateOp::kSum || !wraps_.empty()) {
      return Accumulator::MergeEach(aggregate, atoms, ends, out);
    }
    // No batch had a null or could wrap, so the sums tell all.
    const int64_t* sums = sums_.data();
    if (!ends.empty() && ends.back() == ends.size()) {  // Each list is one atom.
#pragma unroll 4
      for (size_t i = 0; i < ends.size(); ++i) out[i] = static_cast<double>(sums[atoms[i]]);
    } else {
      for (uint32_t next = 0, i = 0; const uint32_t end : ends) {
        int64_t sum = 0;
#pragma clang loop vectorize(disable) unroll_count(4)
        for (; next < end; ++next) sum += sums[atoms[next]];
        out[i++] = static_cast<double>(sum);
      }
    }
    if (!divisor_) return;
    for (double& sum : std::span(out, ends.size())) sum /= *divisor_;
  }

 private:
  // Divided into so many parts, and rounded.
  template <typename Integer>
  [[nodiscard]] Number SumOf(Atoms atoms, int64_t parts) const {
    Integer sum = 0;
#pragma clang loop vectorize(disable) unroll(disable)
    for (const AtomId atom : atoms) {
      sum += sums_[atom];
      if constexpr (sizeof(Integer) > sizeof(int64_t)) {
        if (atom < wraps_.size()) sum += Integer{wraps_[atom]} << 64;
      }
    }
    if (parts > 1) sum = (sum + ((sum < 0 ? -parts : parts) / 2)) / parts;
    if (sum > INT64_MIN && sum <= INT64_MAX) return static_cast<int64_t>(sum);
    return static_cast<double>(sum);
  }

  // True for a batch without nulls or negatives, while all values so far add up to less than 2^62.
  bool CannotWrap(const Vector& values) {
    if (bound_ >= kSafeSum) return false;
    const uint64_t bits = CombinedBits({values.data(), values.size()});
    bound_ += static_cast<double>(bits) * static_cast<double>(values.size());
    return bound_ < kSafeSum;
  }

  void AddSmall(const Cell* cells, Atoms atoms) {
    int64_t* const sums = sums_.data();
    if (sums_.size() == 1) {
      int64_t sum = 0;
#pragma clang loop interleave_count(4)
      for (const Cell cell : std::span(cells, atoms.size())) sum += cell.integer();
      sums[0] += sum;
      return;
    }
    ForEachRow(atoms, cells, [sums](AtomId atom, Cell cell) { sums[atom] += cell.integer(); });
  }

  static constexpr double kSafeSum = 0x1p62;

  ValueCounts counts_;
  std::optional<double> divisor_;
  std::vector<int64_t> sums_;
  std::vector<int32_t> wraps_;  // How often each sum has passed 2^63, less how often -2^63.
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
  explicit RealSums(const AccumulatorShape& shape) : counts_(shape.rows) {}

  void Grow(AtomId atom_count) override { sums_.resize(atom_count); }

  // As a real, null is a zero.
  void Add(Inputs inputs, Atoms atoms, const ReadContext& /*context*/) override {
    counts_.Add(inputs[0], atoms, sums_.size());
    const Cell* cells = inputs[0].data();
    CompensatedSum* const sums = sums_.data();
    if (sums_.size() == 1) {
      // A copy stays in registers, so no addition waits for the store of the one before.
      CompensatedSum sum = sums[0];
      for (size_t i = 0; i < atoms.size(); ++i) sum.Add(cells[i].real());
      sums[0] = sum;
      return;
    }
    ForEachRow(atoms, cells, [sums](AtomId atom, Cell cell) { sums[atom].Add(cell.real()); });
  }

  Number Merge(const Expr& aggregate, Atoms atoms) override {
    const int64_t count = counts_.Of(atoms);
    if (count == 0) return {};
    CompensatedSum sum;
    for (const AtomId atom : atoms) sum.Add(sums_[atom]);
    return aggregate.aggregate == AggregateOp::kAvg ? Number(sum.value()) / count : sum.value();
  }

 private:
  ValueCounts counts_;
  std::vector<CompensatedSum> sums_;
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

}  // namespace

std::unique_ptr<Accumulator> MakeSummingAccumulator(const AccumulatorShape& shape) {
  const AggregateOp op = shape.aggregate.aggregate;
  if (op == AggregateOp::kCount) return std::make_unique<Counts>(shape);
  if (op == AggregateOp::kWeightedAvg) return std::make_unique<WeightedAverages>();
  if (shape.real_input) return std::make_unique<RealSums>(shape);
  return std::make_unique<IntegerSums>(shape);
}

}  // namespace tracepivot
