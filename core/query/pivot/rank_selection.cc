#include "core/query/pivot/rank_selection.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

namespace tracepivot {
namespace {

constexpr size_t kFewestToSample = 256;

struct Bounds {
  int64_t low = INT64_MIN;
  int64_t high = INT64_MAX;
};

RankedValues SelectInPlace(std::vector<int64_t> values, size_t rank) {
  const auto nth = values.begin() + static_cast<ptrdiff_t>(rank);
  std::nth_element(values.begin(), nth, values.end());
  return {*nth, nth + 1 == values.end() ? *nth : *std::min_element(nth + 1, values.end())};
}

// Two values that nearly always enclose the wanted one, as in Floyd and Rivest's selection.
Bounds GuessBounds(const RankedPieces& pieces, size_t count, size_t rank) {
  // Odd, so that it does not keep in step with the lengths of the pieces.
  const size_t stride = static_cast<size_t>(std::sqrt(static_cast<double>(count) / 8)) | 1;
  std::vector<int64_t> sample;
  size_t next = stride / 2;
  pieces.ForEachPiece([&](auto piece) {
    for (; next < piece.size(); next += stride) sample.push_back(piece[next]);
    next -= piece.size();
  });
  std::sort(sample.begin(), sample.end());

  const auto size = static_cast<double>(sample.size());
  const double share = static_cast<double>(rank) / static_cast<double>(count);
  const double margin = (3 * std::sqrt(size * share * (1 - share))) + 2;
  const double first = (size * share) - margin;
  const double last = (size * share) + margin;
  return {first < 0 ? INT64_MIN : sample[static_cast<size_t>(first)],
          last >= size ? INT64_MAX : sample[static_cast<size_t>(last)]};
}

// Writes the values within the bounds to `out`, and returns their end. Counts those below.
template <typename Value>
[[gnu::noinline]] int64_t* KeepWithin(Bounds bounds, std::span<const Value> values, int64_t* out,
                                      size_t& below_count) {
  const auto low = static_cast<uint64_t>(bounds.low);
  const uint64_t width = static_cast<uint64_t>(bounds.high) - low;
  size_t below = 0;
  // Every value is written and only some are kept, so there is no branch to mispredict.
#pragma unroll 4
  for (const int64_t value : values) {
    *out = value;
    out += static_cast<uint64_t>(value) - low <= width ? 1 : 0;
    below += value < bounds.low ? 1 : 0;
  }
  below_count += below;
  return out;
}

// None if the guess was wrong.
std::optional<RankedValues> SelectWithin(Bounds bounds, const RankedPieces& pieces, size_t count,
                                         size_t rank) {
  std::vector<int64_t> inside;
  size_t inside_count = 0;
  size_t below_count = 0;
  pieces.ForEachPiece([&](auto piece) {
    if (inside.size() < inside_count + piece.size()) inside.resize(inside_count + piece.size());
    const int64_t* end = KeepWithin(bounds, piece, inside.data() + inside_count, below_count);
    inside_count = static_cast<size_t>(end - inside.data());
  });
  const size_t next_rank = std::min(rank + 1, count - 1);
  if (rank < below_count || next_rank >= below_count + inside_count) return std::nullopt;
  inside.resize(inside_count);
  return SelectInPlace(std::move(inside), rank - below_count);
}

}  // namespace

size_t RankedPieces::CountValues() const {
  size_t count = 0;
  ForEachPiece([&count](auto piece) { count += piece.size(); });
  return count;
}

RankedValues SelectRank(const RankedPieces& pieces, size_t rank, Tuning tuning) {
  const size_t count = pieces.CountValues();
  if (tuning.partial_sort && count >= kFewestToSample) {
    const Bounds bounds = GuessBounds(pieces, count, rank);
    if (const auto found = SelectWithin(bounds, pieces, count, rank)) return *found;
  }
  return *SelectWithin(Bounds(), pieces, count, rank);
}

}  // namespace tracepivot
