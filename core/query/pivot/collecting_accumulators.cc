// Aggregates that need every value to be exact: percentiles, distinct counts and covered time.

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/query/pivot/atom_lists.h"
#include "core/query/pivot/rank_selection.h"
#include "core/storage/cell_pair.h"
#include "core/storage/key_index.h"

namespace tracepivot {
namespace {

using Inputs = std::span<const Vector>;
using Atoms = std::span<const AtomId>;

template <typename Item>
class Collector : public Accumulator {
 public:
  void Grow(AtomId atom_count) override { lists_.Grow(atom_count); }

 protected:
  AtomLists<Item>& lists() { return lists_; }

 private:
  AtomLists<Item> lists_;
};

class Percentiles final : public Accumulator {
 public:
  explicit Percentiles(const AccumulatorShape& shape)
      : is_real_(shape.real_input), divisor_(shape.divisor), tuning_(shape.tuning) {}

  void Grow(AtomId atom_count) override { atom_count_ = atom_count; }

  void Add(Inputs inputs, Atoms atoms, const ReadContext& /*context*/) override {
    const Cell* cells = inputs[0].data();
    small_.Grow(atom_count_);
    if (CombinedBits({cells, atoms.size()}) <= UINT32_MAX) {
      return small_.AppendAll(atoms, [cells](size_t i) { return cells[i].code(); });
    }

    large_.Grow(atom_count_);
    for (size_t i = 0; i < atoms.size(); ++i) {
      if (static_cast<uint64_t>(cells[i].integer()) <= UINT32_MAX) {
        small_.Append(atoms[i], cells[i].code());
      } else if (!cells[i].is_null()) {
        large_.Append(atoms[i], FlipIfNegative(cells[i].integer(), is_real_));
      }
    }
  }

  Number Merge(const Expr& aggregate, Atoms atoms) override {
    const RankedPieces pieces{small_.PiecesOf(atoms), large_.PiecesOf(atoms)};
    const size_t count = pieces.CountValues();
    if (count == 0) return {};
    // In hundredths, so that the usual percentiles fall on exact positions.
    const double position = aggregate.number.ToDouble() * static_cast<double>(count - 1);
    const double index = std::floor(position / 100);
    const double hundredths = position - (index * 100);
    const RankedValues found = SelectRank(pieces, static_cast<size_t>(index), tuning_);
    const Number low = ValueOf(found.at_rank);
    if (hundredths <= 0) return low;
    const Number high = ValueOf(found.next);
    const Number step = (high - low) * hundredths / 100;
    return low + (aggregate.type().is_real ? step : Number(step.ToIntegerCell(), false));
  }

 private:
  [[nodiscard]] Number ValueOf(int64_t ordered) const {
    const Number value(Cell::Integer(FlipIfNegative(ordered, is_real_)), is_real_);
    return divisor_ ? value / *divisor_ : value;
  }

  bool is_real_;
  std::optional<double> divisor_;
  Tuning tuning_;
  AtomId atom_count_ = 0;
  // Fresh memory is most of a percentile's cost, and most values need only half as much.
  AtomLists<uint32_t> small_;
  AtomLists<int64_t> large_;
};

class DistinctCounts final : public Collector<int64_t> {
 public:
  void Add(Inputs inputs, Atoms atoms, const ReadContext& /*context*/) override {
    for (size_t i = 0; i < atoms.size(); ++i) {
      if (!inputs[0][i].is_null()) lists().Append(atoms[i], inputs[0][i].integer());
    }
  }

  Number Merge(const Expr& /*aggregate*/, Atoms atoms) override {
    KeyIndex seen;
    for (const std::span<const int64_t> piece : lists().PiecesOf(atoms)) {
      for (const int64_t value : piece) seen.Insert(value);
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
  void Add(Inputs inputs, Atoms atoms, const ReadContext& context) override {
    for (size_t i = 0; i < atoms.size(); ++i) {
      if (const std::optional<TimeRange> time = ClipInterval(inputs[0][i], inputs[1][i], context)) {
        lists().Append(atoms[i], {inputs[2][i].integer(), *time});
      }
    }
  }

  Number Merge(const Expr& /*aggregate*/, Atoms atoms) override {
    std::vector<Interval> intervals;
    for (const std::span<const Interval> piece : lists().PiecesOf(atoms)) {
      intervals.insert(intervals.end(), piece.begin(), piece.end());
    }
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
  if (op == AggregateOp::kDistinct) return std::make_unique<DistinctCounts>();
  return std::make_unique<CoveredTimes>();
}

}  // namespace tracepivot
