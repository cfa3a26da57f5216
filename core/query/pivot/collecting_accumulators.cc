// Aggregates that need every value to be exact: percentiles, distinct counts and covered time.

#include "core/query/pivot/collecting_accumulators.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/sort_in_steps.h"
#include "core/query/pivot/atom_lists.h"
#include "core/query/pivot/rank_selection.h"
#include "core/storage/cell_pair.h"
#include "core/storage/key_index.h"

namespace tracepivot {
namespace {

using Inputs = std::span<const Vector>;
using Atoms = std::span<const AtomId>;

// Keeps alive the lists that a merge in steps reads.
using KeepAlive = std::shared_ptr<const void>;
template <typename Item>
using Pieces = std::vector<std::span<const Item>>;

template <typename Item>
class Collector : public CollectingAccumulator {
 public:
  explicit Collector(Tuning tuning) : step_(tuning.step_size()) {}

  void Grow(AtomId atom_count) override { lists_->Grow(atom_count); }

 protected:
  std::shared_ptr<AtomLists<Item>> lists_ = std::make_shared<AtomLists<Item>>();
  size_t step_;
};

class Percentiles final : public CollectingAccumulator {
 public:
  explicit Percentiles(const AccumulatorShape& shape)
      : state_(std::make_shared<State>(shape.real_input, shape.divisor, shape.tuning)) {}

  void Grow(AtomId atom_count) override { atom_count_ = atom_count; }

  void Add(Inputs inputs, Atoms atoms, const ReadContext& /*context*/) override {
    const Cell* cells = inputs[0].data();
    AtomLists<uint32_t>& small = state_->small;
    small.Grow(atom_count_);
    if (CombinedBits({cells, atoms.size()}) <= UINT32_MAX) {
      return small.AppendAll(atoms, [cells](size_t i) { return cells[i].code(); });
    }

    AtomLists<int64_t>& large = state_->large;
    const bool is_real = state_->is_real;
    large.Grow(atom_count_);
    for (size_t i = 0; i < atoms.size(); ++i) {
      if (static_cast<uint64_t>(cells[i].integer()) <= UINT32_MAX) {
        small.Append(atoms[i], cells[i].code());
      } else if (!cells[i].is_null()) {
        large.Append(atoms[i], FlipIfNegative(cells[i].integer(), is_real));
      }
    }
  }

  // Most groups are so small that setting up steps would cost more than their merge.
  Number Merge(const Expr& aggregate, Atoms atoms) override {
    const RankedPieces pieces = PiecesOf(atoms);
    const std::optional<Position> position = PositionIn(pieces, aggregate);
    if (!position) return {};
    return state_->ValueAt(*position, SelectRank(pieces, position->rank, state_->tuning));
  }

  Steps MergeInSteps(const Expr& aggregate, Atoms atoms, Number& out) override {
    RankedPieces pieces = PiecesOf(atoms);
    const std::optional<Position> position = PositionIn(pieces, aggregate);
    return Find(state_, std::move(pieces), position, out);
  }

 private:
  struct Position {
    size_t rank;
    double hundredths;  // Of the way to the next rank.
    bool gives_real;
  };

  struct State {
    [[nodiscard]] Number ValueOf(int64_t ordered) const {
      const Number value(Cell::Integer(FlipIfNegative(ordered, is_real)), is_real);
      return divisor ? value / *divisor : value;
    }

    [[nodiscard]] Number ValueAt(Position position, RankedValues found) const {
      const Number low = ValueOf(found.at_rank);
      if (position.hundredths <= 0) return low;
      return Interpolate(low, ValueOf(found.next), position.hundredths, !position.gives_real);
    }

    bool is_real;
    std::optional<double> divisor;
    Tuning tuning;
    // Fresh memory is most of a percentile's cost, and most values need only half as much.
    AtomLists<uint32_t> small;
    AtomLists<int64_t> large;
  };

  [[nodiscard]] RankedPieces PiecesOf(Atoms atoms) const {
    return {state_->small.PiecesOf(atoms), state_->large.PiecesOf(atoms)};
  }

  // None if there are no values.
  static std::optional<Position> PositionIn(const RankedPieces& pieces, const Expr& aggregate) {
    const size_t count = pieces.CountValues();
    if (count == 0) return std::nullopt;
    // In hundredths, so that the usual percentiles fall on exact positions.
    const double position = aggregate.number.ToDouble() * static_cast<double>(count - 1);
    const double index = std::floor(position / 100);
    return Position{static_cast<size_t>(index), position - (index * 100), aggregate.type().is_real};
  }

  static Steps Find(std::shared_ptr<const State> state, RankedPieces pieces,
                    std::optional<Position> position, Number& out) {
    if (!position) co_return Status();
    RankedValues found;
    co_await SelectRankInSteps(pieces, position->rank, state->tuning, found);
    out = state->ValueAt(*position, found);
    co_return Status();
  }

  std::shared_ptr<State> state_;
  AtomId atom_count_ = 0;
};

class DistinctCounts final : public Collector<int64_t> {
 public:
  using Collector::Collector;

  void Add(Inputs inputs, Atoms atoms, const ReadContext& /*context*/) override {
    AtomLists<int64_t>& lists = *lists_;
    for (size_t i = 0; i < atoms.size(); ++i) {
      if (!inputs[0][i].is_null()) lists.Append(atoms[i], inputs[0][i].integer());
    }
  }

  Steps MergeInSteps(const Expr& /*aggregate*/, Atoms atoms, Number& out) override {
    return Count(lists_, lists_->PiecesOf(atoms), step_, out);
  }

 private:
  [[gnu::noinline]] static void InsertAll(std::span<const int64_t> values, KeyIndex& seen) {
    for (const int64_t value : values) seen.Insert(value);
  }

  static Steps Count([[maybe_unused]] KeepAlive lists, Pieces<int64_t> pieces, size_t step,
                     Number& out) {
    KeyIndex seen;
    for (size_t done = 0; const std::span<const int64_t> piece : pieces) {
      InsertAll(piece, seen);
      done += piece.size();
      if (done < step) continue;
      done = 0;
      co_yield kPause;
    }
    out = int64_t{seen.size()};
    co_return Status();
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
    AtomLists<Interval>& lists = *lists_;
    for (size_t i = 0; i < atoms.size(); ++i) {
      if (const std::optional<TimeRange> time = ClipInterval(inputs[0][i], inputs[1][i], context)) {
        lists.Append(atoms[i], {inputs[2][i].integer(), *time});
      }
    }
  }

  Steps MergeInSteps(const Expr& /*aggregate*/, Atoms atoms, Number& out) override {
    return Measure(lists_, lists_->PiecesOf(atoms), step_, out);
  }

 private:
  // Takes intervals in the order of their lanes and starts.
  struct Union {
    [[gnu::noinline]] void Add(std::span<const Interval> intervals) {
      for (const Interval& next : intervals) {
        if (std::exchange(lane, next.lane) != next.lane) reached = INT64_MIN;
        if (next.time.end <= reached) continue;
        length = length + (Number(next.time.end) - std::max(next.time.start, reached));
        reached = next.time.end;
      }
    }

    Number length = 0;
    int64_t lane = 0;
    int64_t reached = INT64_MIN;
  };

  static Steps Measure([[maybe_unused]] KeepAlive lists, Pieces<Interval> pieces, size_t step,
                       Number& out) {
    size_t count = 0;
    for (const std::span<const Interval> piece : pieces) count += piece.size();
    if (count == 0) co_return Status();
    std::vector<Interval> intervals;
    intervals.reserve(count);
    for (const std::span<const Interval> piece : pieces) {
      intervals.insert(intervals.end(), piece.begin(), piece.end());
      if (intervals.size() % step < piece.size()) co_yield kPause;
    }
    const auto is_before = [](const Interval& a, const Interval& b) {
      return a.lane != b.lane ? a.lane < b.lane : a.time.start < b.time.start;
    };
    if (count <= step) {
      std::sort(intervals.data(), intervals.data() + count, is_before);
    } else {
      co_await SortInSteps(std::span(intervals), is_before, step);
    }
    Union covered;
    for (size_t first = 0; first < count; first += step) {
      if (first > 0) co_yield kPause;
      covered.Add(std::span(intervals).subspan(first, std::min(step, count - first)));
    }
    out = covered.length;
    co_return Status();
  }
};

}  // namespace

std::unique_ptr<Accumulator> MakeCollectingAccumulator(const AccumulatorShape& shape) {
  const AggregateOp op = shape.aggregate.aggregate;
  if (op == AggregateOp::kPercentile) return std::make_unique<Percentiles>(shape);
  if (op == AggregateOp::kDistinct) return std::make_unique<DistinctCounts>(shape.tuning);
  return std::make_unique<CoveredTimes>(shape.tuning);
}

}  // namespace tracepivot
