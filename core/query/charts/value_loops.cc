// The parts of value_buckets.h that run for every row, and so are compiled for speed.

#include <algorithm>
#include <array>
#include <bit>

#include "core/query/charts/value_buckets.h"
#include "core/storage/cell_pair.h"

namespace tracepivot {
namespace {

// A load waits for the stores before it, so four values are placed before any is written.
template <typename Place>
void PlaceEach(std::span<const Cell> cells, uint32_t* buckets, Place place) {
  const Cell* cell = cells.data();
  for (const Cell* end = cell + (cells.size() & ~size_t{3}); cell != end; cell += 4, buckets += 4) {
    const std::array four = {place(cell[0]), place(cell[1]), place(cell[2]), place(cell[3])};
#pragma unroll
    for (size_t i = 0; i < four.size(); ++i) buckets[i] = four[i];
  }
#pragma clang loop vectorize(disable) unroll(disable)
  for (size_t i = 0; i < cells.size() % 4; ++i) buckets[i] = place(cell[i]);
}

// For positive bounds. Between those, the bits of reals too are in the order of their values.
bool AreAllBetween(std::span<const Cell> cells, uint64_t least, uint64_t most) {
  uint64_t signs = 0;
#pragma clang loop interleave_count(4)
  for (const Cell cell : cells) {
    const auto bits = static_cast<uint64_t>(cell.integer());
    signs |= (bits - least) | (most - bits);
  }
  return static_cast<int64_t>(signs) >= 0;
}

}  // namespace

[[gnu::noinline]] bool ValueExtent::Holds(std::span<const Cell> cells) const {
  const int64_t flip = is_real ? INT64_MAX : 0;
  IntegerPair outside{};
#pragma unroll 2
  for (size_t i = 0; i + 1 < cells.size(); i += 2) {
    const CellPair pair = LoadPair(&cells[i]);
    const auto bits = std::bit_cast<IntegerPair>(pair);
    const IntegerPair positive = bits > 0;
    const IntegerPair ordinal = bits ^ ((bits < 0) & flip);
    const IntegerPair floor = (positive & least_positive) | (~positive & least);
    outside |= ((ordinal < floor) | (ordinal > most)) & (pair != kNullPair);
  }
  return cells.size() % 2 == 0 && (outside[0] | outside[1]) == 0;
}

[[gnu::noinline]] void ValueExtent::Widen(std::span<const Cell> cells) {
  // Wrapped subtraction sends what is to be ignored, null or all up to 0, to the far end.
  constexpr auto kFirstOrdinal = static_cast<uint64_t>(Cell::kNullBits) + 1;
  uint64_t from_first = static_cast<uint64_t>(least) - kFirstOrdinal;
  uint64_t from_one = static_cast<uint64_t>(least_positive) - 1;
  int64_t largest = most;
  const bool are_real = is_real;
  for (const Cell cell : cells) {
    const int64_t ordinal = OrdinalOf(cell, are_real);
    from_first = std::min(from_first, static_cast<uint64_t>(ordinal) - kFirstOrdinal);
    from_one = std::min(from_one, static_cast<uint64_t>(ordinal) - 1);
    largest = std::max(largest, ordinal);
  }
  least = static_cast<int64_t>(from_first + kFirstOrdinal);
  least_positive = static_cast<int64_t>(from_one + 1);
  most = largest;
}

void ValueExtent::Add(std::span<const Cell> cells) {
  // Wasm's vectors have no minimum of 64-bit integers, but soon few batches have a new extreme.
  if (least <= 0 || most <= 0 || !AreAllBetween(cells, least, most)) {
    has_null = has_null || HasNull(cells);
    if (!Holds(cells)) Widen(cells);
  }
  for (size_t i = 0; i < cells.size(); i += 1 + (cells.size() / 128)) {
    if (cells[i].is_null()) continue;
    sampled_sum += Number(cells[i], is_real).ToDouble();
    ++sampled_count;
  }
}

void ValueBuckets::Place(std::span<const Cell> cells, uint32_t* buckets) const {
  if (is_logarithmic_) {
    PlaceLogarithmically(cells, buckets);
  } else if (size() > 0) {
    PlaceLinearly(cells, buckets);
  }
  if (!has_null_ || !HasNull(cells)) return;
  const uint32_t of_null = size();
  for (size_t i = 0; i < cells.size(); ++i) buckets[i] = cells[i].is_null() ? of_null : buckets[i];
}

// No two edges have the same leading bits, so a guess is right or one too low. All edges but the
// first are positive, so the bits of reals need no flipping to be compared with them.
[[gnu::noinline]] void ValueBuckets::PlaceLogarithmically(std::span<const Cell> cells,
                                                          uint32_t* buckets) const {
  const int64_t* ends = edges_.data() + 1;
  const uint16_t* guesses = guesses_.data();
  const int32_t first_bits = first_leading_bits_;
  const auto place = [=](Cell cell, double value) {
    const uint32_t guess = guesses[std::max(LeadingBits(value) - first_bits, 0)];
    return guess + (cell.integer() >= ends[guess] ? 1 : 0);
  };
  if (is_real_) {
    PlaceEach(cells, buckets, [=](Cell cell) { return place(cell, cell.real()); });
  } else {
    PlaceEach(cells, buckets,
              [=](Cell cell) { return place(cell, static_cast<double>(cell.integer())); });
  }
}

// The guess is half a bucket low, so however it was rounded, it is right or one too low.
[[gnu::noinline]] void ValueBuckets::PlaceLinearly(std::span<const Cell> cells,
                                                   uint32_t* buckets) const {
  const int64_t* ends = edges_.data() + 1;
  const Cell origin = edge(0).cell();
  const double scale = size() / (edge(size()) - edge(0)).ToDouble();
  const auto place = [=](int64_t ordinal, double offset) {
    const auto guess = static_cast<int32_t>((offset * scale) - 0.5);
    return static_cast<uint32_t>(guess + (ordinal >= ends[guess] ? 1 : 0));
  };
  if (is_real_) {
    PlaceEach(cells, buckets, [=](Cell cell) {
      cell = cell.is_null() ? origin : cell;
      return place(FlipIfNegative(cell.integer()), cell.real() - origin.real());
    });
  } else {
    PlaceEach(cells, buckets, [=](Cell cell) {
      const int64_t value = std::max(cell.integer(), origin.integer());  // Only null is less.
      return place(value, static_cast<double>(value - origin.integer()));
    });
  }
}

}  // namespace tracepivot
