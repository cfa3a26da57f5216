// ReadClipped(): what is left of each row's value within regions.

#include <array>
#include <ranges>
#include <utility>

#include "core/query/regions/region_clipper.h"
#include "core/query/regions/region_finder.h"
#include "core/table/length_projection.h"
#include "core/table/markers.h"

namespace tracepivot {
namespace {

// Some rows of a batch, and their places in it.
struct Subset {
  std::vector<RowId> rows;
  std::vector<uint32_t> places;

  [[nodiscard]] size_t size() const { return rows.size(); }
  void Add(RowId row, uint32_t place) {
    rows.push_back(row);
    places.push_back(place);
  }
  void Truncate(size_t count) {
    rows.resize(count);
    places.resize(count);
  }
};

// Reads pieces a batch at a time, and adds each value to that of its row.
class PieceReader {
 public:
  PieceReader(const Projection& projection, Cell* out) : projection_(projection), out_(out) {}

  void Add(uint32_t place, RowId row, TimeRange piece) {
    places_[count_] = place;
    rows_[count_] = row;
    pieces_[count_] = piece;
    if (++count_ == kCapacity) Flush();
  }

  [[gnu::noinline]] void Flush() {
    const size_t count = std::exchange(count_, 0);
    if (count == 0) return;
    const bool is_real = projection_.type().is_real;
    Vector values = Vector::Unfilled(count, is_real);
    projection_.ReadWithin(RowBatch(std::span(rows_).first(count)), pieces_.data(), values.data());
    for (size_t i = 0; i < count; ++i) {
      Cell& sum = out_[places_[i]];
      if (sum.is_null()) {
        sum = values[i];
      } else if (!values[i].is_null()) {
        const Number added = Number(sum, is_real) + Number(values[i], is_real);
        sum = is_real ? added.cell() : added.ToIntegerCell();
      }
    }
  }

 private:
  static constexpr size_t kCapacity = 256;

  const Projection& projection_;
  Cell* out_;
  size_t count_ = 0;
  std::array<uint32_t, kCapacity> places_{};
  std::array<RowId, kCapacity> rows_{};
  std::array<TimeRange, kCapacity> pieces_;
};

// Calls `visit(place in cut_rows, place in rows)` for each row that is in both. Both ascend.
template <typename Visit>
void ForEachListed(std::span<const RowId> cut_rows, RowBatch rows, Visit visit) {
  const auto last = static_cast<uint32_t>(rows.size() - 1);
  const RowId last_row = rows[last];
  uint32_t place = 0;
  for (auto cut = std::ranges::lower_bound(cut_rows, rows[0]);
       cut != cut_rows.end() && *cut <= last_row; ++cut) {
    const RowId row = *cut;
    // The row is this far on if none between them was left out, and otherwise nearer.
    const uint32_t furthest = place + std::min(row - std::min(rows[place], row), last - place);
    if (rows[furthest] == row) {
      place = furthest;
    } else {
      const auto nearer = std::views::iota(place, furthest + 1);
      place = *std::ranges::partition_point(nearer, [&](uint32_t at) { return rows[at] < row; });
      if (rows[place] != row) continue;
    }
    visit(static_cast<size_t>(cut - cut_rows.begin()), place);
  }
}

// For ascending rows, of which the regions are known to cut these and to hold the others. If there
// is room for `lengths`, it gets how much of each they hold.
[[gnu::noinline]] Subset FindListed(const RowContext& context, RowBatch rows, int64_t* lengths) {
  const std::span<const RowId> cut_rows = *context.cut_rows;
  const size_t most = std::min(cut_rows.size(), rows.size());
  Subset cut{std::vector<RowId>(most), std::vector<uint32_t>(most)};
  RowId* const found_rows = cut.rows.data();
  uint32_t* const places = cut.places.data();
  size_t count = 0;
  ForEachListed(cut_rows, rows, [&](size_t listed, uint32_t place) {
    if (lengths != nullptr) lengths[count] = context.cut_lengths[listed];
    found_rows[count] = cut_rows[listed];
    places[count++] = place;
  });
  cut.Truncate(count);
  return cut;
}

// A length that is its row's whole duration, as the self time of a slice without children is, has
// been measured already. Returns the other rows that are cut.
[[gnu::noinline]] Subset CopyWholeLengths(const RowContext& context, RowBatch rows, Cell* out) {
  std::vector<int64_t> lengths(std::min(context.cut_rows->size(), rows.size()));
  Subset cut = FindListed(context, rows, lengths.data());
  if (cut.size() == 0) return cut;
  const Vector durations = ReadRole(context.regions->table().roles().duration, RowBatch(cut.rows));
  size_t left = 0;
  for (size_t i = 0; i < cut.size(); ++i) {
    const uint32_t place = cut.places[i];
    const bool is_whole = out[place] == durations[i];
    out[place] = is_whole ? Cell::Integer(lengths[i]) : out[place];
    cut.rows[left] = cut.rows[i];
    cut.places[left] = place;
    left += is_whole ? 0 : 1;
  }
  cut.Truncate(left);
  return cut;
}

[[gnu::noinline]] void CopyCutLengths(const RowContext& context, RowBatch rows, Cell* out) {
  const int64_t* lengths = context.cut_lengths;
  ForEachListed(*context.cut_rows, rows, [=](size_t listed, uint32_t place) {
    out[place] = Cell::Integer(lengths[listed]);
  });
}

// Rows that meet no region become null.
[[gnu::noinline]] Subset FindCut(const RowContext& context, RowBatch rows, Cell* out) {
  const RegionClipper clipper(context, rows);
  Subset cut;
  for (uint32_t i = 0; i < rows.size(); ++i) {
    if (!clipper.Meets(i)) {
      out[i] = Cell::Null();
    } else if (!clipper.IsWhollyIn(i)) {
      cut.Add(rows[i], i);
    }
  }
  return cut;
}

// A copy of the regions stays in registers.
[[gnu::noinline]] void AddLengths(const IntervalSet& shared,
                                  std::span<const StretchList::Entry> stretches, int64_t* lengths) {
  const IntervalSet regions = shared;
  for (const auto& [index, time] : stretches) lengths[index] += regions.LengthWithin(time);
}

// Returns the rows that are left to be read by their pieces.
[[gnu::noinline]] Subset MeasureStretches(const LengthProjection& projection,
                                          const RowContext& context, const Subset& cut, Cell* out) {
  StretchList stretches;
  projection.ListStretches(RowBatch(cut.rows), stretches);
  const TimeRange range = context.read.range.value_or(kAllTime);
  RegionFinder finder(context, RowBatch(cut.rows));
  std::vector<int64_t> lengths(cut.size());
  if (context.regions->owners() || context.read.range) {
    for (const auto& [index, time] : stretches.entries) {
      lengths[index] += finder.RegionsOf(index)->LengthWithin(
          {std::max(time.start, range.start), std::min(time.end, range.end)});
    }
  } else {
    AddLengths(*finder.RegionsOf(0), stretches.entries, lengths.data());
  }
  for (size_t i = 0; i < cut.size(); ++i) {
    Cell& value = out[cut.places[i]];
    if (!value.is_null()) value = Cell::Integer(lengths[i]);
  }
  Subset left;
  for (const uint32_t i : stretches.unlisted) left.Add(cut.rows[i], cut.places[i]);
  return left;
}

[[gnu::noinline]] void ReadPieces(const Projection& projection, const RowContext& context,
                                  const Subset& cut, Cell* out) {
  const RegionClipper clipper(context, RowBatch(cut.rows));
  const bool is_amount = projection.type().kind == Kind::kNumber;
  PieceReader reader(projection, out);
  for (size_t i = 0; i < cut.size(); ++i) {
    const auto add = [&](TimeRange piece) { reader.Add(cut.places[i], cut.rows[i], piece); };
    out[cut.places[i]] = Cell::Null();
    if (is_amount) {
      clipper.ForEachPiece(i, add);
      continue;
    }
    TimeRange hull{INT64_MAX, 0};
    clipper.ForEachPiece(
        i, [&](TimeRange piece) { hull = {std::min(hull.start, piece.start), piece.end}; });
    add(hull);
  }
  reader.Flush();
}

}  // namespace

void ReadClipped(const Projection& projection, const RowContext& context, RowBatch rows,
                 Cell* out) {
  if (context.regions == nullptr || !projection.UsesRange()) {
    return projection.Read(context.read, rows, out);
  }
  projection.Read({}, rows, out);
  if (rows.size() == 0) return;
  const TableRoles& roles = context.regions->table().roles();
  if (context.cut_rows && IsClipped(projection, roles.start, roles.duration)) {
    return CopyCutLengths(context, rows, out);
  }
  const auto* lengths = dynamic_cast<const LengthProjection*>(&projection);
  Subset cut;
  if (!context.cut_rows) {
    cut = FindCut(context, rows, out);
  } else {
    // Other clipped values may be of other times than the row's own.
    const bool is_own_time = lengths != nullptr && !IsClipped(projection);
    cut = is_own_time ? CopyWholeLengths(context, rows, out) : FindListed(context, rows, nullptr);
  }
  if (lengths != nullptr && cut.size() > 0) cut = MeasureStretches(*lengths, context, cut, out);
  if (cut.size() > 0) ReadPieces(projection, context, cut, out);
}

}  // namespace tracepivot
