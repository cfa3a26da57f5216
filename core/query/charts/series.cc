#include "core/query/charts/series.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "core/query/charts/buckets.h"
#include "core/query/charts/chart_value.h"
#include "core/query/output/page.h"
#include "core/query/pivot/key_paths.h"

namespace tracepivot {
namespace {

// A row that crosses bucket edges is read once for each bucket that it touches.
constexpr size_t kMaxPieces = 50'000'000;

using GroupPart = std::pair<NodeId, bool>;  // A group, and whether only its `self` rows.

// Stands in for the pivot while a formula is evaluated once, to learn which groups it asks about.
class PartRecorder final : public GroupSource {
 public:
  explicit PartRecorder(const GroupTree& tree) : tree_(tree) {}

  Vector Aggregate(const ExprPtr& aggregate, std::span<const NodeId> groups, bool self) override {
    for (const NodeId group : groups) parts[{group, self}];
    return {groups.size(), aggregate->type().is_real};
  }
  [[nodiscard]] NodeId Parent(NodeId group) const override { return tree_.Parent(group); }
  [[nodiscard]] int64_t RangeLength(Side /*side*/) const override { return 0; }

  std::map<GroupPart, std::vector<AtomId>> parts;

 private:
  const GroupTree& tree_;
};

// Atoms that belong to the same charted groups are alike to the chart, and form one class. Its
// accumulators have a state for each class in each bucket.
class BucketedGroups final : public GroupSource {
 public:
  BucketedGroups(const GroupTree& tree, const std::vector<int64_t>& edges, Tuning tuning)
      : tree_(tree), edges_(edges), tuning_(tuning), pieces_(edges.size() - 1) {}

  Steps Compute(ExprPtr value, std::span<const NodeId> groups) {
    std::vector<ExprPtr> aggregates;
    CollectAggregates(value, aggregates);
    reads_range_length_ = std::ranges::any_of(
        aggregates, [](const ExprPtr& aggregate) { return Uses(*aggregate, Op::kRangeLength); });
    Classify(value, groups);
    Accumulation accumulation(rows_in_state_, tuning_);
    for (const ExprPtr& aggregate : aggregates) accumulation.Include(aggregate);
    while (accumulation.needs_pass()) {
      rows_in_state_.assign(unused_state() + 1, 0);
      co_await AddWholeRows(accumulation);
      co_await AddPieces(accumulation);
      accumulation.EndPass(unused_state() + 1, accumulated_);
    }
    co_return Status();
  }

  void SelectBucket(size_t bucket) { bucket_ = bucket; }

  Vector Aggregate(const ExprPtr& aggregate, std::span<const NodeId> groups, bool self) override {
    Accumulator& accumulator = *FindAccumulator(accumulated_, *aggregate);
    Vector out(groups.size(), aggregate->type().is_real);
    for (size_t i = 0; i < groups.size(); ++i) {
      std::vector<AtomId> states = classes_of_[{groups[i], self}];
      for (AtomId& state : states) state = StateOf(bucket_, state);
      out.Set(i, accumulator.Merge(*aggregate, states));
    }
    return out;
  }
  [[nodiscard]] NodeId Parent(NodeId group) const override { return tree_.Parent(group); }
  [[nodiscard]] int64_t RangeLength(Side /*side*/) const override {
    return edges_[bucket_ + 1] - edges_[bucket_];
  }

 private:
  struct Pieces {
    std::vector<RowId> rows;
    std::vector<AtomId> states;
  };

  [[nodiscard]] AtomId StateOf(size_t bucket, AtomId of_class) const {
    return static_cast<AtomId>(bucket * class_count_) + of_class;
  }
  [[nodiscard]] AtomId unused_state() const { return StateOf(pieces_.size(), 0); }

  void Classify(const ExprPtr& value, std::span<const NodeId> groups) {
    PartRecorder recorder(tree_);
    Evaluate(value, GroupDomain(recorder, groups));
    classes_of_ = std::move(recorder.parts);
    class_of_atom_.resize(tree_.main().atom_count());
    std::vector<AtomId> scratch;
    for (const auto& [part, unused] : classes_of_) {
      std::vector<AtomId> split_off(class_count_);
      for (const AtomId atom : tree_.AtomsOf(part.first, Side::kMain, part.second, scratch)) {
        AtomId& inside = split_off[class_of_atom_[atom]];
        if (inside == 0) inside = class_count_++;
        class_of_atom_[atom] = inside;
      }
    }
    for (auto& [part, classes] : classes_of_) {
      std::vector<bool> listed(class_count_);
      for (const AtomId atom : tree_.AtomsOf(part.first, Side::kMain, part.second, scratch)) {
        if (!listed[class_of_atom_[atom]]) classes.push_back(class_of_atom_[atom]);
        listed[class_of_atom_[atom]] = true;
      }
    }
  }

  void Add(Accumulation& accumulation, RowBatch rows, const RowContext& context,
           std::span<const AtomId> states) {
    CountRows(states, unused_state() + 1, rows_in_state_);
    accumulation.Add(rows, context, states, unused_state() + 1);
  }

  // Turns the atom of each row that lies inside one bucket into its state, and lists the others.
  [[gnu::noinline]] size_t PlaceWholeRows(const RowTimes& times, std::span<AtomId> atoms,
                                          uint32_t* others) const {
    const int64_t* ends = edges_.data() + 1;
    const AtomId* classes = class_of_atom_.data();
    const AtomId class_count = class_count_;
    const BucketGuesser guesser = guesser_;
    const Cell* starts = times.starts();
    const Cell* durations = times.durations();
    uint32_t* next_other = others;
    for (uint32_t i = 0; i < atoms.size(); ++i) {
      const int64_t start = starts[i].integer();
      if (guesser.Covers(start)) [[likely]] {
        uint32_t bucket = guesser.AtOrBefore(start);
        bucket += ends[bucket] <= start ? 1 : 0;
        if (std::max<int64_t>(durations[i].integer(), 1) <= ends[bucket] - start) [[likely]] {
          atoms[i] = (bucket * class_count) + classes[atoms[i]];
          continue;
        }
      }
      *next_other++ = i;
    }
    return static_cast<size_t>(next_other - others);
  }

  // Notes each of these rows as a piece of every bucket that it touches.
  [[gnu::noinline]] void NotePieces(RowBatch batch, const RowTimes& times,
                                    std::span<const uint32_t> places, AtomId* atoms) {
    for (const uint32_t i : places) {
      const AtomId of_class = class_of_atom_[std::exchange(atoms[i], unused_state())];
      if (!times.IsIn(i, {edges_.front(), edges_.back()})) continue;
      size_t bucket = guesser_.AtOrBefore(std::max(times.start(i), edges_.front()));
      while (edges_[bucket + 1] <= times.start(i)) ++bucket;
      do {
        pieces_[bucket].rows.push_back(batch[i]);
        pieces_[bucket].states.push_back(StateOf(bucket, of_class));
        ++piece_count_;
      } while (++bucket < pieces_.size() && edges_[bucket] < times.end(i));
    }
  }

  // A row inside one bucket needs no clipping, so all such rows are read in one straight pass.
  Steps AddWholeRows(Accumulation& accumulation) {
    const Grouping& grouping = tree_.main();
    const RowBatch rows = grouping.selection()->rows();
    std::vector<uint32_t> others(tuning_.batch_size);
    std::iota(others.begin(), others.end(), 0);  // All the rows, until some are placed.
    piece_count_ = 0;
    for (size_t first = 0; first < rows.size(); first += tuning_.batch_size) {
      const RowBatch batch = rows.Slice(first, tuning_.batch_size);
      const RowTimes times(*grouping.selection()->spec().table, batch);
      std::vector<AtomId> states = grouping.AtomsOf(batch);
      // A formula that asks how long its bucket is must read every row as a piece of that.
      const size_t other_count =
          reads_range_length_ ? batch.size() : PlaceWholeRows(times, states, others.data());
      NotePieces(batch, times, std::span(others).first(other_count), states.data());
      if (piece_count_ > kMaxPieces) {
        co_return Fail(ErrorCode::kLimit, "The chart passes the limit of ", kMaxPieces,
                       " pieces of rows that span several buckets. Filter the rows.");
      }
      if (other_count < batch.size()) Add(accumulation, batch, {}, states);
      co_yield kPause;
    }
    co_return Status();
  }

  Steps AddPieces(Accumulation& accumulation) {
    for (size_t bucket = 0; bucket < pieces_.size(); ++bucket) {
      const Pieces pieces = std::exchange(pieces_[bucket], {});
      const TimeRange range{edges_[bucket], edges_[bucket + 1]};
      for (size_t first = 0; first < pieces.rows.size(); first += tuning_.batch_size) {
        const RowBatch batch = RowBatch(pieces.rows).Slice(first, tuning_.batch_size);
        Add(accumulation, batch, {{range}, range.end - range.start},
            std::span(pieces.states).subspan(first, batch.size()));
        co_yield kPause;
      }
    }
    co_return Status();
  }

  const GroupTree& tree_;
  const std::vector<int64_t>& edges_;
  BucketGuesser guesser_{edges_};
  Tuning tuning_;
  std::map<GroupPart, std::vector<AtomId>> classes_of_;
  std::vector<AtomId> class_of_atom_;
  AtomId class_count_ = 1;
  bool reads_range_length_ = false;
  std::vector<Pieces> pieces_;  // By bucket.
  size_t piece_count_ = 0;
  RowCounts rows_in_state_;
  std::vector<Accumulated> accumulated_;
  size_t bucket_ = 0;
};

}  // namespace

Steps ComputeSeries(Pivot& pivot, SeriesRequest request, SeriesResult& out) {
  const PlannedField value = co_await ChooseChartValue(pivot, ChartUse::kOverTime);
  if (!value.expr->type().is_numeric() || Uses(*value.expr, Op::kBaseline)) {
    co_return Fail(ErrorCode::kView, "The timeline needs a number from this trace alone, which `",
                   Excerpt(value.info.label), "` is not.");
  }
  TimeChart chart;
  co_await PrepareTimeChart(pivot, request.window, std::min(request.top, kMaxSeries),
                            request.highlight, chart);
  const GroupTree& tree = *chart.tree;
  const bool overlaps = tree.level_count() > 0 && tree.level(0).is_path() && !tree.level(0).nests();
  out = {.label = value.info.label,
         .type = value.expr->type(),
         .stacked = IsAdditive(*value.expr) && !overlaps && !Uses(*value.expr, Op::kSelf),
         .edges = EdgesOf(chart.window, std::min(request.buckets, kMaxBuckets)),
         .groups = std::vector<Series>(chart.top_groups.size()),
         .total = {.label = "Total"}};

  std::vector<NodeId> groups = {kRootNode};
  std::vector<Series*> series = {&out.total};
  for (size_t i = 0; i < out.groups.size(); ++i) {
    const NodeId shown = pivot.order().Children(kRootNode)[i];
    out.groups[i] = {LabelText(pivot.tree(), shown), PathTo(pivot.tree(), shown),
                     std::vector(out.edges.size() - 1, Number().ToDouble())};
    if (chart.top_groups[i] == kAbsentGroup) continue;
    groups.push_back(chart.top_groups[i]);
    series.push_back(&out.groups[i]);
  }
  if (chart.highlight) {
    groups.push_back(*chart.highlight);
    series.push_back(
        &out.highlight.emplace(LabelText(tree, groups.back()), PathTo(tree, groups.back())));
  }

  BucketedGroups buckets(tree, out.edges, pivot.cache().tuning);
  co_await buckets.Compute(value.expr, groups);
  for (size_t bucket = 0; bucket + 1 < out.edges.size(); ++bucket) {
    buckets.SelectBucket(bucket);
    const Vector values = Evaluate(value.expr, GroupDomain(buckets, groups));
    for (size_t i = 0; i < groups.size(); ++i) {
      series[i]->values.resize(out.edges.size() - 1);
      series[i]->values[bucket] = values.Get(i).ToDouble();
    }
    co_yield kPause;
  }
  co_return Status();
}

}  // namespace tracepivot
