#include "core/query/charts/series.h"

#include <algorithm>
#include <map>
#include <utility>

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
    Accumulation accumulation(tuning_);
    for (const ExprPtr& aggregate : aggregates) accumulation.Include(aggregate);
    while (accumulation.needs_pass()) {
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

  // The bucket that holds a time, or the nearest one.
  [[nodiscard]] size_t BucketAt(int64_t time, double buckets_per_nano) const {
    if (time <= edges_.front()) return 0;
    if (time >= edges_.back()) return pieces_.size() - 1;
    const double guess = static_cast<double>(time - edges_.front()) * buckets_per_nano;
    size_t bucket = std::min(static_cast<size_t>(guess), pieces_.size() - 1);
    while (edges_[bucket] > time) --bucket;
    while (edges_[bucket + 1] <= time) ++bucket;
    return bucket;
  }

  // A row inside one bucket needs no clipping, so all such rows are read in one straight pass.
  // The others are noted as pieces.
  Steps AddWholeRows(Accumulation& accumulation) {
    const Grouping& grouping = tree_.main();
    const RowBatch rows = grouping.selection()->rows();
    const TimeRange window{edges_.front(), edges_.back()};
    const double buckets_per_nano =
        static_cast<double>(pieces_.size()) / static_cast<double>(window.end - window.start);
    const int64_t* edges = edges_.data();
    size_t piece_count = 0;
    size_t last_bucket = 0;
    for (size_t first = 0; first < rows.size(); first += tuning_.batch_size) {
      const RowBatch batch = rows.Slice(first, tuning_.batch_size);
      const RowTimes times(*grouping.selection()->spec().table, batch);
      std::vector<AtomId> states = grouping.AtomsOf(batch);
      for (size_t i = 0; i < batch.size(); ++i) {
        const AtomId of_class = class_of_atom_[std::exchange(states[i], unused_state())];
        if (!times.IsIn(i, window)) continue;
        // Rows mostly come in the order of time.
        if (times.start(i) < edges[last_bucket] || times.start(i) >= edges[last_bucket + 1]) {
          last_bucket = BucketAt(times.start(i), buckets_per_nano);
        }
        size_t bucket = last_bucket;
        const bool is_inside = times.start(i) >= window.start && times.end(i) <= edges[bucket + 1];
        if (is_inside && !reads_range_length_) {
          states[i] = StateOf(bucket, of_class);
          continue;
        }
        do {
          pieces_[bucket].rows.push_back(batch[i]);
          pieces_[bucket].states.push_back(StateOf(bucket, of_class));
          ++piece_count;
        } while (++bucket < pieces_.size() && edges_[bucket] < times.end(i));
      }
      if (piece_count > kMaxPieces) {
        co_return Fail(ErrorCode::kLimit, "The chart passes the limit of ", kMaxPieces,
                       " pieces of rows that span several buckets. Filter the rows.");
      }
      accumulation.Add(batch, {}, states, unused_state() + 1);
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
        accumulation.Add(batch, {{range}, range.end - range.start},
                         std::span(pieces.states).subspan(first, batch.size()), unused_state() + 1);
        co_yield kPause;
      }
    }
    co_return Status();
  }

  const GroupTree& tree_;
  const std::vector<int64_t>& edges_;
  Tuning tuning_;
  std::map<GroupPart, std::vector<AtomId>> classes_of_;
  std::vector<AtomId> class_of_atom_;
  AtomId class_count_ = 1;
  bool reads_range_length_ = false;
  std::vector<Pieces> pieces_;  // By bucket.
  std::vector<Accumulated> accumulated_;
  size_t bucket_ = 0;
};

std::vector<int64_t> EdgesOf(TimeRange window, uint32_t wanted) {
  const int64_t length = window.end - window.start;
  const int64_t count = std::min<int64_t>(std::clamp(wanted, 1U, kMaxBuckets), length);
  std::vector<int64_t> edges;
  for (int64_t i = 0; i <= count; ++i) {
    edges.push_back(window.start + (length / count * i) + (length % count * i / count));
  }
  return edges;
}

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
         .edges = EdgesOf(chart.window, request.buckets),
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
