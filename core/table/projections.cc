#include "core/table/projections.h"

#include <algorithm>
#include <bit>
#include <vector>

#include "core/storage/cell_memo.h"
#include "core/storage/cell_pair.h"
#include "core/storage/number.h"
#include "core/table/length_projection.h"
#include "core/table/markers.h"

namespace tracepivot {
namespace {

class StoredProjection final : public Projection {
 public:
  StoredProjection(const CellColumn& cells, ValueType type, const StringPool* texts)
      : Projection(type), cells_(cells), texts_(texts) {}

  void Read(const ReadContext& /*context*/, RowBatch rows, Cell* out) const override {
    cells_.Read(rows, out);
  }
  [[nodiscard]] size_t StreakLength(RowId first, size_t most) const override {
    return cells_.StreakLength(first, most);
  }
  [[nodiscard]] const StringPool* dictionary() const override { return texts_; }

 private:
  const CellColumn& cells_;
  const StringPool* texts_;
};

class DecimalProjection final : public Projection {
 public:
  explicit DecimalProjection(Decimals decimals)
      : Projection(kRealType), decimals_(std::move(decimals)) {}

  void Read(const ReadContext& context, RowBatch rows, Cell* out) const override {
    decimals_.digits->Read(context, rows, out);
    // Wasm's SIMD cannot convert 64-bit integers to reals. Reals near kAnchor are exactly 1 apart,
    // so adding n to its bits gives kAnchor + n, and subtracting kAnchor leaves n as a real.
    static constexpr double kAnchor = 0x1.8p52;
    const double divisor = decimals_.divisor;
    const auto to_reals = [divisor](CellPair digits) {
      const auto anchored = std::bit_cast<RealPair>(digits + std::bit_cast<uint64_t>(kAnchor));
      const auto reals = std::bit_cast<CellPair>((anchored - kAnchor) / divisor);
      return digits == kNullPair ? kNullPair : reals;
    };
    size_t i = 0;
#pragma unroll 4
    for (; i + 1 < rows.size(); i += 2) StorePair(to_reals(LoadPair(out + i)), out + i);
    if (i < rows.size()) out[i] = (Number(out[i], false) / divisor).cell();
  }
  [[nodiscard]] const Decimals* decimals() const override { return &decimals_; }

 private:
  Decimals decimals_;
};

class LookupProjection final : public Projection {
 public:
  LookupProjection(ProjectionPtr keys, ValueType type, KeyFunction cell_of)
      : Projection(type), keys_(std::move(keys)), cell_of_(std::move(cell_of)) {}

  void Read(const ReadContext& context, RowBatch rows, Cell* out) const override {
    keys_->Read(context, rows, out);
    memo_.Map({out, rows.size()}, [this](Cell key) { return cell_of_(key.integer(), texts_); });
  }
  [[nodiscard]] bool UsesRange() const override { return keys_->UsesRange(); }
  [[nodiscard]] size_t StreakLength(RowId first, size_t most) const override {
    return keys_->StreakLength(first, most);
  }
  [[nodiscard]] const StringPool* dictionary() const override {
    return type() == kTextType ? &texts_ : nullptr;
  }

 private:
  ProjectionPtr keys_;
  KeyFunction cell_of_;
  mutable CellMemo memo_;
  mutable StringPool texts_;
};

class StreakedProjection final : public Projection {
 public:
  explicit StreakedProjection(ProjectionPtr numbers)
      : Projection(numbers->type()), numbers_(std::move(numbers)) {}

  void Read(const ReadContext& context, RowBatch rows, Cell* out) const override {
    numbers_->Read(context, rows, out);
  }
  [[nodiscard]] size_t StreakLength(RowId first, size_t most) const override {
    const size_t end = std::min<size_t>(first + most, searched_ + kMostSearchedAtOnce);
    while (searched_ < end && (starts_.empty() || starts_.back() <= first)) Search(end - searched_);
    if (searched_ <= first) return 1;
    const auto next = std::ranges::upper_bound(starts_, first);
    return std::min<size_t>((next == starts_.end() ? searched_ : *next) - first, most);
  }

 private:
  // A filter can skip any number of rows, and the search cannot be paused.
  static constexpr size_t kMostSearchedAtOnce = 1 << 20;

  void Search(size_t most) const {
    // A stored column finds a long streak without being read, and then one row gives its value.
    const size_t known = numbers_->StreakLength(searched_, most);
    const size_t count = known >= kBatchSize ? known : std::min(most, kBatchSize);
    std::vector<Cell> cells(known >= kBatchSize ? 1 : count);
    Read({}, {searched_, cells.size()}, cells.data());
    if (AreAlike(cells)) return Note(cells.front(), count);
    for (const Cell cell : cells) Note(cell, 1);
  }
  void Note(Cell cell, size_t count) const {
    if (cell != last_) starts_.push_back(searched_);
    last_ = cell;
    searched_ += static_cast<RowId>(count);
  }

  ProjectionPtr numbers_;
  mutable std::vector<RowId> starts_;  // The rows that differ from the one before.
  mutable RowId searched_ = 0;
  mutable Cell last_;
};

class ClippedProjection final : public LengthProjection {
 public:
  ClippedProjection(ProjectionPtr start, ProjectionPtr duration)
      : start_(std::move(start)), duration_(std::move(duration)) {}

  void Read(const ReadContext& context, RowBatch rows, Cell* out) const override {
    duration_->Read(context, rows, out);
    if (!context.range) {
      for (Cell& cell : std::span(out, rows.size())) {
        cell = cell.is_null() || cell.integer() > 0 ? cell : Cell::Integer(0);
      }
      return;
    }
    Clip(rows, &*context.range, 0, out);
  }
  void ReadWithin(RowBatch rows, const TimeRange* ranges, Cell* out) const override {
    duration_->Read({}, rows, out);
    Clip(rows, ranges, 1, out);
  }
  void ListStretches(RowBatch rows, StretchList& out) const override {
    std::vector<Cell> starts(rows.size());
    std::vector<Cell> durations(rows.size());
    start_->Read({}, rows, starts.data());
    duration_->Read({}, rows, durations.data());
    out.entries.resize(rows.size());
    for (uint32_t i = 0; i < rows.size(); ++i) {
      const int64_t start = starts[i].integer();
      out.entries[i] = {
          i, {start, starts[i].is_null() ? start : EndOf(start, durations[i].integer())}};
    }
  }
  [[nodiscard]] bool IsOf(const ProjectionPtr& start, const ProjectionPtr& duration) const {
    return start == start_ && duration == duration_;
  }

 private:
  // With a `stride` of 0, one range serves all the rows.
  void Clip(RowBatch rows, const TimeRange* ranges, size_t stride, Cell* durations) const {
    std::vector<Cell> starts(rows.size());
    start_->Read({}, rows, starts.data());
    for (size_t i = 0; i < rows.size(); ++i) {
      if (durations[i].is_null() || starts[i].is_null()) {
        durations[i] = Cell::Null();
        continue;
      }
      const int64_t start = starts[i].integer();
      const TimeRange range = ranges[i * stride];
      durations[i] = Cell::Integer(range.Overlap(start, EndOf(start, durations[i].integer())));
    }
  }

  ProjectionPtr start_;
  ProjectionPtr duration_;
};

}  // namespace

ProjectionPtr Stored(const CellColumn& cells, ValueType type) {
  return std::make_shared<StoredProjection>(cells, type, nullptr);
}

ProjectionPtr Stored(const CellColumn& codes, const StringPool& texts) {
  return std::make_shared<StoredProjection>(codes, kTextType, &texts);
}

ProjectionPtr StoredDecimals(const CellColumn& digits, double divisor) {
  return std::make_shared<DecimalProjection>(Decimals{Stored(digits, kIntegerType), divisor});
}

ProjectionPtr LookupCells(ProjectionPtr keys, ValueType type, KeyFunction cell_of) {
  return std::make_shared<LookupProjection>(std::move(keys), type, std::move(cell_of));
}

ProjectionPtr InStreaks(ProjectionPtr numbers) {
  return std::make_shared<StreakedProjection>(std::move(numbers));
}

ProjectionPtr Clipped(ProjectionPtr start, ProjectionPtr duration) {
  return std::make_shared<ClippedProjection>(std::move(start), std::move(duration));
}

bool IsClipped(const Projection& values) {
  return dynamic_cast<const ClippedProjection*>(&values) != nullptr;
}

bool IsClipped(const Projection& values, const ProjectionPtr& start,
               const ProjectionPtr& duration) {
  const auto* clipped = dynamic_cast<const ClippedProjection*>(&values);
  return clipped != nullptr && clipped->IsOf(start, duration);
}

bool HasValues(const Projection& values, RowId row_count) {
  std::vector<Cell> cells;
  for (size_t first = 0; first < row_count; first += kBatchSize) {
    const RowBatch batch = RowBatch(0, row_count).Slice(first, kBatchSize);
    cells.resize(batch.size());
    values.Read({}, batch, cells.data());
    if (!std::ranges::all_of(cells, &Cell::is_null)) return true;
  }
  return false;
}

void Marker::Read(const ReadContext& context, RowBatch rows, Cell* out) const {
  values_->Read(context, rows, out);
}

}  // namespace tracepivot
