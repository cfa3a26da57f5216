// Aggregates that need every value to be exact: percentiles, distinct counts and covered time.

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/query/pivot/accumulator.h"
#include "core/storage/key_index.h"

namespace tracepivot {
namespace {

using Inputs = std::span<const Vector>;
using Atoms = std::span<const AtomId>;

// Keeps items, and once finished has each atom's side by side.
template <typename Item>
class Collector : public Accumulator {
 public:
  explicit Collector(const AccumulatorShape& shape) : starts_(size_t{shape.atom_count} + 1) {
    items_.reserve(shape.row_count);
    if (shape.atom_count > 1) atoms_.reserve(shape.row_count);
  }

  void Finish() override {
    starts_.back() = static_cast<uint32_t>(items_.size());
    if (atoms_.empty()) return;
    starts_.back() = 0;
    for (const AtomId atom : atoms_) ++starts_[atom];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    std::vector<Item> sorted(items_.size());
    for (size_t i = items_.size(); i-- > 0;) sorted[--starts_[atoms_[i]]] = items_[i];
    items_ = std::move(sorted);
    atoms_ = std::vector<AtomId>();
  }

 protected:
  void Keep(AtomId atom, Item item) {
    items_.push_back(item);
    if (starts_.size() > 2) atoms_.push_back(atom);
  }

  // The caller may reorder them. Those of several atoms are copied to `scratch`.
  std::span<Item> ItemsOf(Atoms atoms, std::vector<Item>& scratch) {
    const auto of = [this](AtomId atom) {
      return std::span(items_).subspan(starts_[atom], starts_[atom + 1] - starts_[atom]);
    };
    if (atoms.size() == 1) return of(atoms[0]);
    size_t count = 0;
    for (const AtomId atom : atoms) count += of(atom).size();
    scratch.reserve(count);
    for (const AtomId atom : atoms) scratch.insert(scratch.end(), of(atom).begin(), of(atom).end());
    return scratch;
  }

 private:
  std::vector<Item> items_;
  std::vector<AtomId> atoms_;
  std::vector<uint32_t> starts_;
};

class Percentiles final : public Collector<int64_t> {
 public:
  explicit Percentiles(const AccumulatorShape& shape)
      : Collector(shape), is_real_(shape.real_input) {}

  void Add(Inputs inputs, Atoms atoms, const ReadContext& /*context*/) override {
    for (size_t i = 0; i < atoms.size(); ++i) {
      if (!inputs[0][i].is_null()) Keep(atoms[i], Ordered(inputs[0][i].integer()));
    }
  }

  Number Merge(const Expr& aggregate, Atoms atoms) override {
    std::vector<int64_t> scratch;
    const std::span<int64_t> values = ItemsOf(atoms, scratch);
    if (values.empty()) return {};
    // In hundredths, so that the usual percentiles fall on exact positions.
    const double position = aggregate.number.ToDouble() * static_cast<double>(values.size() - 1);
    const double index = std::floor(position / 100);
    const double hundredths = position - (index * 100);
    const auto nth = values.begin() + static_cast<ptrdiff_t>(index);
    std::nth_element(values.begin(), nth, values.end());
    const Number low = ValueOf(*nth);
    if (hundredths <= 0 || nth + 1 == values.end()) return low;
    const Number high = ValueOf(*std::min_element(nth + 1, values.end()));
    const Number step = (high - low) * hundredths / 100;
    return low + (aggregate.type().is_real ? step : Number(step.ToIntegerCell(), false));
  }

 private:
  [[nodiscard]] int64_t Ordered(int64_t bits) const {
    return is_real_ ? FlipIfNegative(bits) : bits;
  }
  [[nodiscard]] Number ValueOf(int64_t ordered) const {
    return {Cell::Integer(Ordered(ordered)), is_real_};
  }

  bool is_real_;
};

class DistinctCounts final : public Collector<int64_t> {
 public:
  using Collector::Collector;

  void Add(Inputs inputs, Atoms atoms, const ReadContext& /*context*/) override {
    for (size_t i = 0; i < atoms.size(); ++i) {
      if (!inputs[0][i].is_null()) Keep(atoms[i], inputs[0][i].integer());
    }
  }

  Number Merge(const Expr& /*aggregate*/, Atoms atoms) override {
    KeyIndex seen;
    std::vector<int64_t> unused;
    for (const AtomId& atom : atoms) {
      for (const int64_t value : ItemsOf({&atom, 1}, unused)) seen.Insert(value);
    }
    return int64_t{seen.size()};
  }
};

struct Interval {
  int64_t lane = 0;
  TimeRange time;
};

class CoveredTimes final : public Collector<Interval> {
 public:
  using Collector::Collector;

  void Add(Inputs inputs, Atoms atoms, const ReadContext& context) override {
    for (size_t i = 0; i < atoms.size(); ++i) {
      if (const std::optional<TimeRange> time = ClipInterval(inputs[0][i], inputs[1][i], context)) {
        Keep(atoms[i], {inputs[2][i].integer(), *time});
      }
    }
  }

  Number Merge(const Expr& /*aggregate*/, Atoms atoms) override {
    std::vector<Interval> scratch;
    const std::span<Interval> intervals = ItemsOf(atoms, scratch);
    if (intervals.empty()) return {};
    std::sort(intervals.begin(), intervals.end(), [](const Interval& a, const Interval& b) {
      return a.lane != b.lane ? a.lane < b.lane : a.time.start < b.time.start;
    });
    Number covered = 0;
    int64_t lane = intervals.front().lane;
    int64_t reached = INT64_MIN;
    for (const Interval& next : intervals) {
      if (std::exchange(lane, next.lane) != next.lane) reached = INT64_MIN;
      if (next.time.end <= reached) continue;
      covered = covered + (Number(next.time.end) - std::max(next.time.start, reached));
      reached = next.time.end;
    }
    return covered;
  }
};

}  // namespace

std::unique_ptr<Accumulator> MakeCollectingAccumulator(const AccumulatorShape& shape) {
  const AggregateOp op = shape.aggregate.aggregate;
  if (op == AggregateOp::kPercentile) return std::make_unique<Percentiles>(shape);
  if (op == AggregateOp::kDistinct) return std::make_unique<DistinctCounts>(shape);
  return std::make_unique<CoveredTimes>(shape);
}

}  // namespace tracepivot
