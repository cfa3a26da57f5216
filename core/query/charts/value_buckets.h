// Divides the values of a formula into buckets with round edges, linear or logarithmic.
//
// Integers and reals alike are handled as "ordinals": integers that are in the values' order. A
// value is placed by comparing ordinals, so it lies in a bucket exactly if a filter on that
// bucket's edges keeps it.

#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "core/storage/number.h"

namespace tracepivot {

// Null comes before every value.
constexpr int64_t OrdinalOf(Cell cell, bool is_real) {
  return cell.is_null() ? Cell::kNullBits : FlipIfNegative(cell.integer(), is_real);
}

constexpr Number ValueOf(int64_t ordinal, bool is_real) {
  return {Cell::Integer(FlipIfNegative(ordinal, is_real)), is_real};
}

// What it takes to choose buckets, gathered a batch at a time.
struct ValueExtent {
  void Add(std::span<const Cell> cells);
  // To an extent of reals.
  void AddDigits(const ValueExtent& digits, double divisor);
  // Whether no cell is a new extreme. It may say no when it is unsure.
  [[nodiscard]] bool Holds(std::span<const Cell> cells) const;
  void Widen(std::span<const Cell> cells);

  [[nodiscard]] bool is_empty() const { return most == Cell::kNullBits; }
  [[nodiscard]] double magnitude() const;
  // Whether linear buckets would crowd most values into the first few.
  [[nodiscard]] bool HasLongTail() const;

  bool is_real = false;
  bool has_null = false;
  // Ordinals.
  int64_t least = INT64_MAX;
  int64_t least_positive = INT64_MAX;
  int64_t most = Cell::kNullBits;
  // Of some of the values, for an estimate of their mean.
  double sampled_sum = 0;
  double sampled_count = 0;
};

class ValueBuckets {
 public:
  // The largest magnitudes that leave room for an edge beyond them.
  static constexpr double kMaxInteger = 0x1p61;
  static constexpr double kMaxReal = 1e300;

  // Makes about `wanted` buckets, or fewer. On a logarithmic scale, the first takes all the values
  // that are not positive.
  ValueBuckets(const ValueExtent& extent, uint32_t wanted, bool is_logarithmic);

  [[nodiscard]] uint32_t size() const { return static_cast<uint32_t>(edges_.size()) - 1; }
  [[nodiscard]] bool is_real() const { return is_real_; }
  [[nodiscard]] bool is_logarithmic() const { return is_logarithmic_; }
  // Ordinals. A bucket includes its lower edge, and not its upper one.
  [[nodiscard]] const std::vector<int64_t>& edges() const { return edges_; }
  [[nodiscard]] Number edge(size_t index) const { return ValueOf(edges_[index], is_real_); }

  // For values within the extent. Null goes to size().
  void Place(std::span<const Cell> cells, uint32_t* buckets) const;
  // How many buckets lie before a value, with the fraction of its own.
  [[nodiscard]] double PlaceOf(Number value) const;

 private:
  // The sign, the exponent and six more bits: over 200 steps in a decade.
  static constexpr int32_t LeadingBits(double value) {
    return static_cast<int32_t>(std::bit_cast<int64_t>(value) >> 46);
  }

  void AddLinearEdges(const ValueExtent& extent, uint32_t wanted);
  void AddLogarithmicEdges(const ValueExtent& extent, uint32_t wanted);
  // Of the edges at or below `least`, only the last is kept.
  void AddEdge(int64_t ordinal, int64_t least);
  void PrepareGuesses();
  // These two put null in any bucket.
  void PlaceLogarithmically(std::span<const Cell> cells, uint32_t* buckets) const;
  void PlaceLinearly(std::span<const Cell> cells, uint32_t* buckets) const;

  bool is_real_;
  bool has_null_;
  bool is_logarithmic_;
  std::vector<int64_t> edges_;
  // A logarithmic scale guesses a value's bucket from the leading bits of its real.
  int32_t first_leading_bits_ = 0;
  std::vector<uint16_t> guesses_;
};

}  // namespace tracepivot
