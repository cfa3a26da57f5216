#include "core/query/charts/value_counts.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "core/query/charts/buckets.h"
#include "core/query/regions/region_clipper.h"

namespace tracepivot {
namespace {

// The counts of some batches show where the percentiles will lie, to within the margin as a rule.
constexpr size_t kSampledBatches = 64;
constexpr size_t kLeastStride = 16;
constexpr uint32_t kMarginPercent = 1;

std::span<const Cell> CellsOf(const Vector& values) { return {values.data(), values.size()}; }

[[gnu::noinline]] void AddByAtom(std::span<const AtomId> atoms, const uint32_t* by_atom,
                                 uint32_t* sums) {
#pragma unroll 4
  for (const AtomId atom : atoms) *sums++ += by_atom[atom];
}

}  // namespace

ValueCounts::ValueCounts(const Grouping& grouping, uint32_t region_class, ExprPtr value,
                         std::vector<uint32_t> class_of_atom, Tuning tuning)
    : grouping_(grouping),
      region_class_(region_class),
      rows_(region_class == kEmptyClass ? RowBatch(0, 0) : grouping.RowsOf(region_class)),
      value_(std::move(value)),
      class_of_atom_(std::move(class_of_atom)),
      tuning_(tuning) {
  for (const uint32_t each : class_of_atom_) class_count_ = std::max(class_count_, each + 1);
}

Vector ValueCounts::ValuesOf(RowBatch rows, bool as_reals) const {
  Vector values = Evaluate(value_, RowDomain(rows, grouping_.ContextFor({rows, region_class_})));
  if (as_reals) values.ConvertToReal();
  return values;
}

Steps ValueCounts::Measure(ValueExtent& extent) const {
  // Measuring the digits of decimals spares each its division.
  const Decimals* decimals = value_->op == Op::kColumn ? value_->projection->decimals() : nullptr;
  ValueExtent of_digits;
  for (size_t first = 0; first < rows_.size(); first += tuning_.batch_size) {
    const RowBatch batch = rows_.Slice(first, tuning_.batch_size);
    const Vector values =
        decimals != nullptr ? ReadRole(decimals->digits, batch) : ValuesOf(batch, extent.is_real);
    if (values.has_wide()) {
      extent = {.is_real = true};
      break;
    }
    (decimals != nullptr ? of_digits : extent).Add(CellsOf(values));
    co_yield kPause;
  }
  if (decimals != nullptr) extent.AddDigits(of_digits, decimals->divisor);
  co_return Status();
}

Steps ValueCounts::Count(const ValueBuckets& buckets, std::span<const int64_t> time_edges,
                         ClassTest is_ranked, std::span<const uint32_t> percents) {
  buckets_ = &buckets;
  is_ranked_ = std::move(is_ranked);
  percentiles_.emplace(buckets, percents);
  if (!percents.empty()) {
    const size_t stride = rows_.size() / tuning_.batch_size / kSampledBatches;
    co_await CountBatches(std::max(stride, kLeastStride), {});
    percentiles_->KeepNear(RankedCounts(), kMarginPercent);
  }
  do {
    co_await CountBatches(1, time_edges);
  } while (percentiles_->KeepNear(RankedCounts(), 0));
  co_return Status();
}

Steps ValueCounts::CountBatches(size_t stride, std::span<const int64_t> time_edges) {
  column_count_ = time_edges.empty() ? 0 : static_cast<uint32_t>(time_edges.size()) - 1;
  counts_.assign(PlaceOf(0, column_count_ + 1), 0);
  spanning_steps_.assign(counts_.size(), 0);
  std::vector<uint32_t> first_strips = class_of_atom_;
  for (uint32_t& each : first_strips) each = StripOf(each, 0);
  std::vector<uint8_t> is_strip_kept(StripOf(class_count_, 0));
  for (uint32_t each = 0; each < class_count_; ++each) {
    if (is_ranked_(each))
      std::ranges::copy(percentiles_->is_kept(), &is_strip_kept[StripOf(each, 0)]);
  }
  const bool keeps = std::ranges::contains(is_strip_kept, 1);

  std::vector<uint32_t> places;
  for (size_t first = 0; first < rows_.size(); first += stride * tuning_.batch_size) {
    const RowBatch batch = rows_.Slice(first, tuning_.batch_size);
    const Vector values = ValuesOf(batch, buckets_->is_real());
    places.resize(batch.size());
    buckets_->Place(CellsOf(values), places.data());
    if (class_count_ > 1) {
      AddByAtom(grouping_.AtomsOf(batch, region_class_), first_strips.data(), places.data());
    }
    if (keeps) percentiles_->Add(CellsOf(values), places.data(), is_strip_kept.data());
    if (!time_edges.empty()) PlaceInTime(batch, places, time_edges);
    CountRows(places, static_cast<uint32_t>(counts_.size()), counts_);
    co_yield kPause;
  }
  co_return Status();
}

[[gnu::noinline]] void ValueCounts::PlaceInTime(RowBatch rows, std::span<uint32_t> places,
                                                std::span<const int64_t> edges) {
  const RowTimes times(*grouping_.selection()->spec().table, rows);
  const BucketFinder finder(edges);
  const std::span others(others_.data(),
                         finder.PlaceWholeRows(times, places, PlaceOf(0, 1), others_.data()));
  std::optional<RegionClipper> clipper;
  if (const RowContext context = grouping_.ContextFor({rows, region_class_});
      context.regions != nullptr && !others.empty()) {
    clipper.emplace(context, rows);
  }

  for (const uint32_t i : others) {
    const uint32_t strip = places[i];
    places[i] = PlaceOf(strip, column_count_);
    // Two pieces of a row may lie in one column, where it still counts once.
    uint32_t reached = 0;
    const auto add_piece = [&](TimeRange piece) {
      const int64_t first = std::max(piece.start, edges.front());
      const int64_t last =
          std::min(piece.end - (piece.end > piece.start ? 1 : 0), edges.back() - 1);
      if (first > last) return;
      ++spanning_steps_[PlaceOf(strip, std::max(finder.BucketAt(first), reached))];
      reached = finder.BucketAt(last) + 1;
      --spanning_steps_[PlaceOf(strip, reached)];
    };
    if (clipper) {
      clipper->ForEachPiece(i, add_piece);
    } else if (times.has_time(i)) {
      add_piece({times.start(i), times.end(i)});
    }
  }
}

std::vector<double> ValueCounts::Cells(const ClassTest& is_wanted) const {
  const uint32_t columns = std::max(column_count_, 1U);
  std::vector<double> cells(size_t{columns} * buckets_->size());
  for (uint32_t of_class = 0; of_class < class_count_; ++of_class) {
    if (!is_wanted(of_class)) continue;
    for (uint32_t bucket = 0; bucket < buckets_->size(); ++bucket) {
      double spanning = 0;
      for (uint32_t column = 0; column < columns; ++column) {
        const uint32_t place = PlaceOf(StripOf(of_class, bucket), column);
        spanning += spanning_steps_[place];
        cells[(column * buckets_->size()) + bucket] += spanning + counts_[place];
      }
    }
  }
  return cells;
}

std::vector<uint32_t> ValueCounts::Totals(const ClassTest& is_wanted) const {
  std::vector<uint32_t> totals(buckets_->size() + 1);
  for (uint32_t of_class = 0; of_class < class_count_; ++of_class) {
    if (!is_wanted(of_class)) continue;
    for (uint32_t column = 0; column <= column_count_; ++column) {
      const uint32_t* counts = &counts_[PlaceOf(StripOf(of_class, 0), column)];
      for (uint32_t& total : totals) total += *counts++;
    }
  }
  return totals;
}

std::vector<uint32_t> ValueCounts::RankedCounts() const {
  std::vector<uint32_t> counts = Totals(is_ranked_);
  counts.pop_back();
  return counts;
}

Steps ValueCounts::FindPercentiles(std::vector<Number>& out) const {
  const std::vector<uint32_t> counts = RankedCounts();
  // A date would lose its last digits as a real.
  co_await percentiles_->Find(counts, value_->type().is_time_point(), tuning_, out);
  co_return Status();
}

}  // namespace tracepivot
