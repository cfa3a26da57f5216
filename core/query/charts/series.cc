#include "core/query/charts/series.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <utility>

#include "core/query/charts/buckets.h"
#include "core/query/charts/chart_value.h"
#include "core/query/output/page.h"
#include "core/query/pivot/key_paths.h"
#include "core/query/regions/region_clipper.h"

namespace tracepivot {
namespace {

// A row that crosses bucket edges is read once for each bucket that it touches.
constexpr size_t kMaxPieces = 50'000'000;

using GroupPart = std::pair<NodeId, bool>;  // A group, and whether only its `self` rows.

// Stands in for the pivot while a formula is evaluated once, to learn which groups it asks about.
class PartRecorder final : public GroupSource {
 public:
  explicit PartRecorder(const GroupTree& tree) : tree_(tree) {}

  Vector Aggregate(const ExprPtr& aggregate, std::span<const NodeId> groups, Part part) override {
    for (const NodeId group : groups) parts.insert({group, part.self});
    return {groups.size(), aggregate->type().is_real};
  }
  [[nodiscard]] NodeId Parent(NodeId group) const override { return tree_.Parent(group); }
  [[nodiscard]] int64_t RangeLength(Side /*side*/, NodeId /*group*/, Part /*part*/) const override {
    return 0;
  }

  std::set<GroupPart> parts;

 private:
  const GroupTree& tree_;
};

// The part of a bucket that a context's regions cover, or all of it.
RowContext InBucket(RowContext context, TimeRange bucket) {
  context.read.range = bucket;
  context.range_length = context.regions != nullptr
                             ? context.regions->Length(context.region_class, bucket)
                             : bucket.end - bucket.start;
  return context;
}

// The charted groups of one grouping. Atoms that belong to the same groups are alike to the chart,
// and form one class. Its accumulators have a state for each class in each bucket.
class BucketedAtoms {
 public:
  BucketedAtoms(const Grouping& grouping, const std::vector<int64_t>& edges, Tuning tuning)
      : grouping_(grouping), edges_(edges), tuning_(tuning), pieces_(edges.size() - 1) {}

  void Include(GroupPart part, std::span<const AtomId> atoms) {
    classes_of_[part].assign(atoms.begin(), atoms.end());
  }

  Steps Compute(std::vector<ExprPtr> aggregates) {
    reads_range_length_ = std::ranges::any_of(
        aggregates, [](const ExprPtr& aggregate) { return Uses(*aggregate, Op::kRangeLength); });
    Classify();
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

  Number Merge(const Expr& aggregate, GroupPart part, size_t bucket) {
    std::vector<AtomId> states = classes_of_[part];
    for (AtomId& state : states) state = StateOf(bucket, state);
    return FindAccumulator(accumulated_, aggregate)->Merge(aggregate, states);
  }

 private:
  struct Pieces {
    std::vector<RowId> rows;
    std::vector<AtomId> states;
    // Each class of regions that has some, and where they end.
    std::vector<std::pair<uint32_t, size_t>> region_classes;
  };

  [[nodiscard]] AtomId StateOf(size_t bucket, AtomId of_class) const {
    return static_cast<AtomId>(bucket * class_count_) + of_class;
  }
  [[nodiscard]] AtomId unused_state() const { return StateOf(pieces_.size(), 0); }

  // Turns each part's atoms into its classes.
  void Classify() {
    class_of_atom_.resize(grouping_.atom_count());
    for (const auto& [part, atoms] : classes_of_) {
      std::vector<AtomId> split_off(class_count_);
      for (const AtomId atom : atoms) {
        AtomId& inside = split_off[class_of_atom_[atom]];
        if (inside == 0) inside = class_count_++;
        class_of_atom_[atom] = inside;
      }
    }
    for (auto& [part, classes] : classes_of_) {
      std::vector<bool> listed(class_count_);
      for (const AtomId atom : std::exchange(classes, {})) {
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

  // Notes a row in every bucket that `time` touches, unless it is there already.
  void NotePiece(RowId row, TimeRange time, AtomId of_class, uint32_t region_class) {
    if (time.start >= edges_.back() ||
        (time.start < edges_.front() && time.end <= edges_.front())) {
      return;
    }
    size_t bucket = finder_.BucketAt(std::max(time.start, edges_.front()));
    do {
      Pieces& pieces = pieces_[bucket];
      if (pieces.rows.empty() || pieces.region_classes.back().first != region_class) {
        pieces.region_classes.emplace_back(region_class, 0);
      } else if (pieces.rows.back() == row) {
        continue;
      }
      pieces.rows.push_back(row);
      pieces.states.push_back(StateOf(bucket, of_class));
      pieces.region_classes.back().second = pieces.rows.size();
      ++piece_count_;
    } while (++bucket < pieces_.size() && edges_[bucket] < time.end);
  }

  // Notes each of these rows as a piece of every bucket in which it has some of its time.
  [[gnu::noinline]] void NotePieces(const Stretch& stretch, const RowTimes& times,
                                    std::span<const uint32_t> places, AtomId* states) {
    std::optional<RegionClipper> clipper;
    if (const RowContext context = grouping_.ContextFor(stretch);
        context.regions != nullptr && !places.empty()) {
      clipper.emplace(context, stretch.rows);
    }
    for (const uint32_t i : places) {
      const AtomId of_class = std::exchange(states[i], unused_state());
      const auto note = [&](TimeRange time) {
        NotePiece(stretch.rows[i], time, of_class, stretch.region_class);
      };
      if (clipper) {
        clipper->ForEachPiece(i, note);
      } else if (times.has_time(i)) {
        note({times.start(i), times.end(i)});
      }
    }
  }

  // A row inside one bucket needs no clipping to it, so all such rows are read in one straight
  // pass.
  Steps AddWholeRows(Accumulation& accumulation) {
    std::vector<uint32_t> others(tuning_.batch_size);
    std::iota(others.begin(), others.end(), 0);  // All the rows, until some are placed.
    piece_count_ = 0;
    for (Stretch stretch; grouping_.Advance(stretch, tuning_.batch_size);) {
      const RowBatch batch = stretch.rows;
      const RowTimes times(*grouping_.selection()->spec().table, batch);
      std::vector<AtomId> states = grouping_.AtomsOf(batch, stretch.region_class);
      MapIds(states, class_of_atom_.data());
      // A formula that asks how long its bucket is must read every row as a piece of that.
      const size_t other_count =
          reads_range_length_ ? batch.size()
                              : finder_.PlaceWholeRows(times, states, class_count_, others.data());
      NotePieces(stretch, times, std::span(others).first(other_count), states.data());
      if (piece_count_ > kMaxPieces) {
        co_return Fail(ErrorCode::kLimit, "The chart passes the limit of ", kMaxPieces,
                       " pieces of rows that span several buckets. Filter the rows.");
      }
      if (other_count < batch.size())
        Add(accumulation, batch, grouping_.ContextFor(stretch), states);
      co_yield kPause;
    }
    co_return Status();
  }

  Steps AddPieces(Accumulation& accumulation) {
    for (size_t bucket = 0; bucket < pieces_.size(); ++bucket) {
      const Pieces pieces = std::exchange(pieces_[bucket], {});
      size_t first = 0;
      for (const auto& [region_class, end] : pieces.region_classes) {
        const RowContext context =
            InBucket(grouping_.ContextOf(region_class), {edges_[bucket], edges_[bucket + 1]});
        while (first < end) {
          const size_t count = std::min(tuning_.batch_size, end - first);
          Add(accumulation, RowBatch(pieces.rows).Slice(first, count), context,
              std::span(pieces.states).subspan(first, count));
          first += count;
          co_yield kPause;
        }
      }
    }
    co_return Status();
  }

  const Grouping& grouping_;
  const std::vector<int64_t>& edges_;
  BucketFinder finder_{edges_};
  Tuning tuning_;
  std::map<GroupPart, std::vector<AtomId>> classes_of_;
  std::vector<AtomId> class_of_atom_;
  AtomId class_count_ = 1;
  bool reads_range_length_ = false;
  std::vector<Pieces> pieces_;  // By bucket.
  size_t piece_count_ = 0;
  RowCounts rows_in_state_;
  std::vector<Accumulated> accumulated_;
};

// The groups of a tree as they are in one bucket at a time.
class BucketedGroups final : public GroupSource {
 public:
  BucketedGroups(const GroupTree& tree, const std::vector<int64_t>& edges, Tuning tuning)
      : tree_(tree), edges_(edges), tuning_(tuning) {}

  Steps Compute(ExprPtr value, std::span<const NodeId> groups) {
    PartRecorder recorder(tree_);
    Evaluate(value, GroupDomain(recorder, groups));
    std::vector<AtomId> scratch;
    for (const GroupPart& part : recorder.parts) {
      AtomsFor(part.first)
          .Include(part, tree_.AtomsOf(part.first, Side::kMain, part.second, scratch));
    }
    std::vector<ExprPtr> aggregates;
    CollectAggregates(value, aggregates);
    for (auto& [grouping, atoms] : by_grouping_) co_await atoms.Compute(aggregates);
    co_return Status();
  }

  void SelectBucket(size_t bucket) { bucket_ = bucket; }

  Vector Aggregate(const ExprPtr& aggregate, std::span<const NodeId> groups, Part part) override {
    Vector out(groups.size(), aggregate->type().is_real);
    for (size_t i = 0; i < groups.size(); ++i) {
      out.Set(i, AtomsFor(groups[i]).Merge(*aggregate, {groups[i], part.self}, bucket_));
    }
    return out;
  }
  [[nodiscard]] NodeId Parent(NodeId group) const override { return tree_.Parent(group); }
  [[nodiscard]] int64_t RangeLength(Side side, NodeId group, Part /*part*/) const override {
    const TimeRange bucket{edges_[bucket_], edges_[bucket_ + 1]};
    return InBucket(tree_.ContextOf(group, side), bucket).range_length;
  }

 private:
  BucketedAtoms& AtomsFor(NodeId group) {
    const Grouping& grouping = tree_.GroupingOf(group, Side::kMain);
    return by_grouping_.try_emplace(&grouping, grouping, edges_, tuning_).first->second;
  }

  const GroupTree& tree_;
  const std::vector<int64_t>& edges_;
  Tuning tuning_;
  std::map<const Grouping*, BucketedAtoms> by_grouping_;
  size_t bucket_ = 0;
};

}  // namespace

Steps ComputeSeries(Pivot& pivot, SeriesRequest request, SeriesResult& out) {
  PlannedField value = co_await ChooseChartValue(pivot, ChartUse::kOverTime);
  if (!value.expr->type().is_numeric() || Uses(*value.expr, Op::kBaseline)) {
    co_return Fail(ErrorCode::kView, "The timeline needs a number from this trace alone, which `",
                   Excerpt(value.info.label), "` is not.");
  }
  if (Uses(*value.expr, Op::kInclusive)) {
    co_return Fail(ErrorCode::kView,
                   "The timeline cannot show `inclusive()`. Group by the stack's ",
                   "variant Functions, whose values are inclusive.");
  }
  if (UsesRuns(*value.expr)) {
    co_return Fail(ErrorCode::kView, "The timeline draws all runs together, so it cannot show `",
                   Excerpt(value.info.label), "`.");
  }
  TimeChart chart;
  co_await PrepareTimeChart(pivot, request.window, std::min(request.top, kMaxSeries),
                            request.highlight, chart);
  const GroupTree& tree = *chart.tree;
  ExprBuilder make(pivot.cache().exprs);
  const ExprPtr is_alike = co_await TestOfOneMeasure(value.expr, pivot.plan().table(), make);
  Vector of_total;
  if (is_alike) co_await chart.tree->EvaluateInSteps(is_alike, {&kRootNode, 1}, of_total);
  const bool is_mixed = is_alike && !of_total[0].is_true();
  if (is_mixed) value.expr = co_await make.Where(value.expr, is_alike);
  const bool overlaps =
      tree.level_count() > 0 && ((tree.level(0).is_path() && !tree.level(0).nests()) ||
                                 IsAboutRegions(pivot.plan().keys[0].expr));
  out = {.label = value.info.label,
         .type = value.expr->type(),
         .stacked = IsAdditive(*value.expr) && !overlaps && !Uses(*value.expr, Op::kSelf),
         .own_scales = is_mixed && chart.top_groups.size() > 1,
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
