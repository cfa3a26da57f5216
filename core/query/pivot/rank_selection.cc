#include "core/query/pivot/rank_selection.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

#include "core/base/sort_in_steps.h"
#include "core/query/pivot/for_each_where.h"

namespace tracepivot {
namespace {

constexpr size_t kFewestToSample = 256;

struct Guess {
  int64_t low = INT64_MIN;
  int64_t high = INT64_MAX;
};

RankedValues SelectInPlace(std::vector<int64_t>& values, size_t rank) {
  const auto nth = values.begin() + static_cast<ptrdiff_t>(rank);
  std::nth_element(values.begin(), nth, values.end());
  return {*nth, nth + 1 == values.end() ? *nth : *std::min_element(nth + 1, values.end())};
}

// Two values that nearly always enclose the wanted one, as in Floyd and Rivest's selection.
Guess GuessBounds(const RankedPieces& pieces, size_t count, size_t rank) {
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
[[gnu::noinline]] int64_t* KeepWithin(Guess bounds, std::span<const Value> values, int64_t* out,
                                      size_t& below_count) {
  const auto low = static_cast<uint64_t>(bounds.low);
  const uint64_t width = static_cast<uint64_t>(bounds.high) - low;
  uint64_t below = 0;  // As wide as the values, which suits vectors.
#pragma clang loop interleave_count(4)
  for (const int64_t value : values) below += value < bounds.low ? 1 : 0;
  ForEachWhere(
      values.size(), [=](size_t i) { return static_cast<uint64_t>(values[i]) - low <= width; },
      [&](size_t i) { *out++ = values[i]; });
  below_count += static_cast<size_t>(below);
  return out;
}

// One pass over the values, which keeps those within the bounds.
class Sieve {
 public:
  Sieve(const RankedPieces& pieces, Guess bounds) : pieces_(pieces), bounds_(bounds) {}

  // Goes on for about `most` values. Returns whether any are left.
  bool Advance(size_t most) {
    const size_t small_count = pieces_.small.size();
    for (size_t done = 0; next_ < small_count + pieces_.large.size(); ++next_) {
      if (done >= most) return true;
      done +=
          next_ < small_count ? Add(pieces_.small[next_]) : Add(pieces_.large[next_ - small_count]);
    }
    inside.resize(inside_count_);
    return false;
  }

  std::vector<int64_t> inside;
  size_t below_count = 0;

 private:
  template <typename Value>
  size_t Add(std::span<const Value> piece) {
    if (inside.size() < inside_count_ + piece.size()) inside.resize(inside_count_ + piece.size());
    const int64_t* end = KeepWithin(bounds_, piece, inside.data() + inside_count_, below_count);
    inside_count_ = static_cast<size_t>(end - inside.data());
    return piece.size();
  }

  const RankedPieces& pieces_;
  Guess bounds_;
  size_t next_ = 0;
  size_t inside_count_ = 0;
};

}  // namespace

size_t RankedPieces::CountValues() const {
  size_t count = 0;
  ForEachPiece([&count](auto piece) { count += piece.size(); });
  return count;
}

Steps SelectRankInSteps(const RankedPieces& pieces, size_t rank, Tuning tuning, RankedValues& out) {
  const size_t count = pieces.CountValues();
  const size_t next_rank = std::min(rank + 1, count - 1);
  const size_t step = tuning.step_size();
  // If the guess was wrong, a second pass keeps all.
  for (bool guesses = tuning.partial_sort && count >= kFewestToSample;; guesses = false) {
    Sieve sieve(pieces, guesses ? GuessBounds(pieces, count, rank) : Guess());
    while (sieve.Advance(step)) co_yield kPause;
    std::vector<int64_t>& inside = sieve.inside;
    if (rank < sieve.below_count || next_rank >= sieve.below_count + inside.size()) continue;
    const size_t place = rank - sieve.below_count;
    // Selecting is so much quicker than sorting that a step can take more.
    if (inside.size() <= 8 * step) {
      out = SelectInPlace(inside, place);
    } else {
      co_await SortInSteps(std::span(inside), std::less(), step, place, place + 2);
      out = {inside[place], inside[next_rank - sieve.below_count]};
    }
    co_return Status();
  }
}

RankedValues SelectRank(const RankedPieces& pieces, size_t rank, Tuning tuning) {
  if (const size_t count = pieces.CountValues(); count < kFewestToSample) {
    std::vector<int64_t> values(count);
    int64_t* next = values.data();
    pieces.ForEachPiece([&next](auto piece) { next = std::ranges::copy(piece, next).out; });
    return SelectInPlace(values, rank);
  }
  RankedValues found;
  TP_CHECK(SelectRankInSteps(pieces, rank, tuning, found).RunToEnd());
  return found;
}

}  // namespace tracepivot
