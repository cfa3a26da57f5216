#include "core/query/pivot/ordering.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <utility>

#include "core/base/strings.h"
#include "core/storage/key_index.h"

namespace tracepivot {
namespace {

// A stretch this short is sorted whole, and a prefix this short is picked out with a heap.
constexpr uint32_t kShortStretch = 512;
// A radix sort needs room for a copy.
constexpr uint32_t kMostForRadixSort = 1 << 22;
constexpr uint32_t kDigitMask = (1U << 11) - 1;

// The place of each of `codes` when their texts are sorted.
std::vector<uint32_t> RankTexts(const KeyIndex& codes, const StringPool& texts) {
  std::vector<uint32_t> sorted(codes.size());
  std::iota(sorted.begin(), sorted.end(), 0);
  std::sort(sorted.begin(), sorted.end(), [&](uint32_t a, uint32_t b) {
    return CompareNatural(texts[static_cast<Code>(codes[a])], texts[static_cast<Code>(codes[b])]) <
           0;
  });
  std::vector<uint32_t> ranks(codes.size());
  for (uint32_t rank = 0; rank < sorted.size(); ++rank) ranks[sorted[rank]] = rank;
  return ranks;
}

// The place of each path in a walk that takes parents first, and children by name.
std::vector<uint32_t> RankPaths(const PathTree& tree) {
  KeyIndex labels;
  std::vector<uint32_t> sizes(tree.size(), 1);
  for (PathId node = tree.size() - 1; node > 0; --node) {
    labels.Insert(tree.label(node));
    sizes[tree.parent(node)] += sizes[node];
  }
  const std::vector<uint32_t> label_ranks = RankTexts(labels, tree.labels());
  std::vector<uint64_t> by_label;
  for (PathId node = 1; node < tree.size(); ++node) {
    by_label.push_back(KeyIndex::Pair(label_ranks[labels.Find(tree.label(node))], node));
  }
  std::sort(by_label.begin(), by_label.end());

  std::vector<uint32_t> ranks(tree.size());
  std::vector<uint32_t> taken(tree.size(), 1);
  for (const uint64_t entry : by_label) {
    const auto node = static_cast<PathId>(entry);
    ranks[node] = std::exchange(taken[tree.parent(node)], taken[tree.parent(node)] + sizes[node]);
  }
  for (PathId node = 1; node < tree.size(); ++node) ranks[node] += ranks[tree.parent(node)];
  return ranks;
}

}  // namespace

Ordering::Ordering(std::vector<SortKey> keys, size_t expected_items, Tuning tuning)
    : keys_(std::move(keys)), tuning_(tuning) {
  entries_.reserve(expected_items);
  for (const SortKey& key : keys_) values_.emplace_back(0, key.meaning.type.is_real);
}

void Ordering::Add(std::vector<Vector> values) {
  for (size_t k = 0; k < keys_.size(); ++k) {
    for (size_t i = 0; keys_[k].absolute && i < values[k].size(); ++i) {
      if (values[k].Get(i) < 0) values[k].Set(i, -values[k].Get(i));
    }
    if (k > 0) values_[k].Append(values[k]);
  }
  AddFirstKey(values[0]);
}

void Ordering::AddFirstKey(const Vector& values) {
  const SortKey& key = keys_[0];
  const bool is_code = key.meaning.type == kTextType || key.meaning.type == kPathType;
  const bool descending = key.descending;
  const size_t first = entries_.size();
  entries_.resize(first + values.size());
  Entry* entries = entries_.data() + first;
  for (size_t i = 0; i < values.size(); ++i) {
    int64_t value = values[i].integer();
    if (values.is_real()) {
      value = FlipIfNegative(value);
    } else if (values.Get(i).is_real() || value == INT64_MAX || value == -INT64_MAX) [[unlikely]] {
      value = values.Get(i) > 0 ? INT64_MAX : -INT64_MAX;
      values_[0].Resize(first + i + 1);
      values_[0].Set(first + i, values.Get(i));
    }
    const uint64_t order = is_code ? static_cast<uint64_t>(value) : PlaceOf(value, descending);
    entries[i] = {values[i].is_null() ? kLastPlace : order, static_cast<uint32_t>(first + i)};
  }
}

void Ordering::FinishAdding() {
  stretches_ = {{0, false}, {static_cast<uint32_t>(entries_.size()), true}};
  for (size_t k = 1; k < keys_.size(); ++k) {
    if (keys_[k].meaning.type != kPathType) continue;
    const std::vector<uint32_t> ranks = RankPaths(*keys_[k].meaning.hierarchy.tree);
    for (Cell& cell : std::span(values_[k].data(), values_[k].size())) {
      if (!cell.is_null()) cell = Cell::Integer(ranks[cell.code()]);
    }
  }

  const Meaning& first = keys_[0].meaning;
  if (first.type != kTextType && first.type != kPathType) return;
  KeyIndex codes;
  for (Entry& entry : entries_) {
    if (first.type != kTextType || entry.first_key == kLastPlace) continue;
    entry.first_key = codes.Insert(static_cast<int64_t>(entry.first_key));
  }
  const std::vector<uint32_t> ranks = first.type == kTextType ? RankTexts(codes, *first.dictionary)
                                                              : RankPaths(*first.hierarchy.tree);
  for (Entry& entry : entries_) {
    if (entry.first_key == kLastPlace) continue;
    entry.first_key = PlaceOf(ranks[static_cast<size_t>(entry.first_key)], keys_[0].descending);
  }
}

bool Ordering::BreakTie(uint32_t a, uint32_t b) const {
  for (size_t k = 0; k < keys_.size(); ++k) {
    const Vector& values = values_[k];
    if (std::max(a, b) >= values.size()) continue;
    const Number left = values.Get(a);
    const Number right = values.Get(b);
    if (left.is_null() != right.is_null()) return right.is_null();
    if (left.is_null() || left == right) continue;
    const StringPool* texts = keys_[k].meaning.dictionary;
    const bool less = texts == nullptr ? left < right
                                       : CompareNatural((*texts)[values[a].code()],
                                                        (*texts)[values[b].code()]) < 0;
    return less != keys_[k].descending;
  }
  return a < b;
}

void Ordering::SortByFirstKey(std::span<Entry> entries) {
  uint64_t varying = 0;
  for (const Entry& entry : entries) varying |= entry.first_key ^ entries.front().first_key;
  std::vector<Entry> spare(entries.size());
  std::span<Entry> from = entries;
  std::span<Entry> to = spare;
  for (; varying != 0; std::swap(from, to)) {
    const int shift = std::countr_zero(varying);
    varying &= ~(uint64_t{kDigitMask} << shift);
    SortByDigit(from, shift, to.data());
  }
  if (from.data() != entries.data()) std::ranges::copy(from, entries.begin());
}

[[gnu::noinline]] void Ordering::SortByDigit(std::span<const Entry> entries, int shift,
                                             Entry* out) {
  const auto digit_of = [shift](const Entry& entry) {
    return static_cast<uint32_t>(entry.first_key >> shift) & kDigitMask;
  };
  std::array<uint32_t, kDigitMask + 1> next{};
  for (const Entry& entry : entries) ++next[digit_of(entry)];
  std::exclusive_scan(next.begin(), next.end(), next.begin(), 0U);
  for (const Entry& entry : entries) out[next[digit_of(entry)]++] = entry;
}

void Ordering::SortRun(uint32_t begin, uint32_t end) {
  Entry* const entries = entries_.data();
  if (!tuning_.partial_sort || end - begin <= kShortStretch || end - begin > kMostForRadixSort) {
    return std::sort(entries + begin, entries + end, Before{this});
  }
  SortByFirstKey({entries + begin, entries + end});
  for (uint32_t first = begin, last = begin; first < end; first = last) {
    while (last < end && entries[last].first_key == entries[first].first_key) ++last;
    if (last - first > 1) std::sort(entries + first, entries + last, Before{this});
  }
}

void Ordering::Settle(uint32_t begin, uint32_t end) {
  Entry* entries = entries_.data();
  while (begin < end) {
    const auto next = stretches_.upper_bound(begin);
    auto& [low, is_sorted] = *std::prev(next);
    const uint32_t high = next->first;
    const bool wanted_whole = begin == low && end >= high;
    if (is_sorted) {
      begin = high;
    } else if (!tuning_.partial_sort || wanted_whole || high - low <= kShortStretch) {
      SortRun(low, high);
      is_sorted = true;
    } else if (low == 0 && end <= kShortStretch) {
      std::partial_sort(entries, entries + kShortStretch, entries + high, Before{this});
      stretches_[kShortStretch] = false;
      is_sorted = true;
    } else {
      // Halving keeps a read from top to bottom at the cost of one whole sort.
      const uint32_t middle = low + ((high - low) / 2);
      std::nth_element(entries + low, entries + middle, entries + high, Before{this});
      stretches_[middle] = false;
    }
  }
}

}  // namespace tracepivot
