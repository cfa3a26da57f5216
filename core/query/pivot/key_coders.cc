#include "core/query/pivot/key_coders.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "core/query/pivot/for_each_where.h"
#include "core/storage/row_batch.h"

namespace tracepivot {
namespace {

constexpr uint32_t kUnknown = KeyIndex::kAbsent;

// Past 16 MB, a sparse array misses the cache as often as the hash table does.
constexpr uint64_t kMaxPairArray = 1 << 22;

// A place in the array that keeps small values small, and gives null one too.
uint64_t SlotOf(Cell value) { return std::rotl(static_cast<uint64_t>(value.integer()), 1); }

// These stop at the first key that is new. A call inside a loop would slow every turn of it.
[[gnu::noinline]] size_t CodeKnownValues(std::span<const Cell> values, size_t i,
                                         std::span<const uint32_t> direct, uint32_t* ids) {
#pragma unroll 4
  for (; i < values.size(); ++i) {
    const uint64_t slot = SlotOf(values[i]);
    if (slot >= direct.size()) break;
    const uint32_t id = direct[static_cast<size_t>(slot)];
    if (id == kUnknown) break;
    ids[i] = id;
  }
  return i;
}

[[gnu::noinline]] size_t CodeKnownPairs(const uint32_t* lines, const uint32_t* places,
                                        const uint32_t* direct, size_t line_length,
                                        std::span<uint32_t> ids) {
  size_t i = 0;
#pragma unroll 4
  for (; i < ids.size(); ++i) {
    const uint32_t id = direct[(lines[i] * line_length) + places[i]];
    if (id == kUnknown) break;
    ids[i] = id;
  }
  return i;
}

}  // namespace

// Four loads before their stores, so that no load waits to learn where an earlier store goes.
[[gnu::noinline]] void MapIds(std::span<uint32_t> ids, const uint32_t* table) {
  uint32_t* id = ids.data();
#pragma unroll 2
  for (const uint32_t* end = id + (ids.size() & ~size_t{3}); id != end; id += 4) {
    const std::array four = {table[id[0]], table[id[1]], table[id[2]], table[id[3]]};
    std::ranges::copy(four, id);
  }
  for (uint32_t& last : ids.last(ids.size() % 4)) last = table[last];
}

void ValueCoder::Code(std::span<const Cell> values, uint32_t* ids) {
  if (are_own_ids_ && CodeAsThemselves(values, ids)) return;
  for (size_t i = 0; (i = CodeKnownValues(values, i, direct_, ids)) < values.size(); ++i) {
    ids[i] = CodeSlowly(values[i]);
  }
}

bool ValueCoder::CodeAsThemselves(std::span<const Cell> values, uint32_t* ids) {
  const uint64_t last_id = uint64_t{size()} - 1;
  uint64_t signs = 0;
#pragma clang loop interleave_count(4)
  for (size_t i = 0; i < values.size(); ++i) {
    const auto value = static_cast<uint64_t>(values[i].integer());
    signs |= value | (last_id - value);
    ids[i] = values[i].code();
  }
  if (static_cast<int64_t>(signs) >= 0) return true;

  uint64_t count = size();
  uint64_t skips = 0;
  for (const Cell cell : values) {
    const auto value = static_cast<uint64_t>(cell.integer());
    skips |= value > count ? 1 : 0;
    count += value == count ? 1 : 0;
  }
  if (skips == 0) {
    while (size() < count) values_.push_back(Cell::Integer(size()));
    return true;
  }
  are_own_ids_ = false;
  for (const Cell known : std::exchange(values_, {})) CodeSlowly(known);
  return false;
}

uint32_t ValueCoder::CodeSlowly(Cell value) {
  uint32_t* id = nullptr;
  if (SlotOf(value) < uint64_t{2} * direct_limit_) {
    const auto slot = static_cast<size_t>(SlotOf(value));
    if (slot >= direct_.size()) direct_.resize(std::bit_ceil(slot + 1), kUnknown);
    id = &direct_[slot];
  } else {
    const uint32_t index = large_values_.Insert(value.integer());
    if (index >= large_ids_.size()) large_ids_.resize(index + 1, kUnknown);
    id = &large_ids_[index];
  }
  if (*id == kUnknown) {
    values_.push_back(value);
    *id = size() - 1;
  }
  return *id;
}

void PairCoder::Code(std::span<uint32_t> outer, uint32_t outer_count, const uint32_t* inner,
                     uint32_t inner_count) {
  if (use_array_) Fit(outer_count, inner_count);
  if (!use_array_) return CodeInTable(outer, inner);
  const size_t known = CodeKnownPairs(has_lines_by_outer_ ? outer.data() : inner,
                                      has_lines_by_outer_ ? inner : outer.data(), direct_.data(),
                                      line_length_, outer);
  if (known == outer.size()) return;
  pairs_.Resize(std::max(pairs_.inner.size(), size_ + outer.size()));
  CodeInArray(outer.subspan(known), inner + known);
}

void PairCoder::CodeWith(std::span<uint32_t> outer, uint32_t outer_count, uint32_t inner,
                         uint32_t inner_count) {
  if (use_array_) Fit(outer_count, inner_count);
  if (!use_array_) return CodeInTable(outer, std::vector(outer.size(), inner).data());
  pairs_.Resize(std::max(pairs_.inner.size(), size_ + outer.size()));
  uint32_t* const first_slot = &direct_[has_lines_by_outer_ ? inner : inner * line_length_];
  const size_t stride = has_lines_by_outer_ ? line_length_ : 1;
  uint32_t* const outer_of = pairs_.outer.data();
  uint32_t* const inner_of = pairs_.inner.data();
  uint32_t count = size_;
  for (uint32_t& id : outer) {
    uint32_t& slot = first_slot[id * stride];
    const uint32_t known = slot;
    // Written even if the pair is not new, so no branch is mispredicted. The next one replaces it.
    outer_of[count] = id;
    id = slot = std::min(known, count);
    count += known == kUnknown ? 1 : 0;
  }
  std::fill(inner_of + size_, inner_of + count, inner);
  size_ = count;
}

PairCoder::Pairs PairCoder::List() const {
  Pairs pairs = pairs_;
  pairs.Resize(size_);
  for (uint32_t id = 0; !use_array_ && id < size_; ++id) {
    pairs.outer[id] = static_cast<uint32_t>(index_[id] >> 32);
    pairs.inner[id] = static_cast<uint32_t>(index_[id]);
  }
  return pairs;
}

void PairCoder::Fit(uint32_t outer_count, uint32_t inner_count) {
  const bool outgrown = (has_lines_by_outer_ ? inner_count : outer_count) > line_length_;
  if (outgrown) {
    has_lines_by_outer_ = outer_count < inner_count;
    const uint32_t longer = std::max(outer_count, inner_count);
    line_length_ = longer + (longer / 2);
    direct_.clear();
  }
  const uint64_t size = uint64_t{has_lines_by_outer_ ? outer_count : inner_count} * line_length_;
  if (size > kMaxPairArray) {
    direct_ = std::vector<uint32_t>();
    for (uint32_t id = 0; id < size_; ++id) {
      index_.Insert(KeyIndex::Pair(pairs_.outer[id], pairs_.inner[id]));
    }
    pairs_ = {};
    use_array_ = false;
    return;
  }
  direct_.resize(static_cast<size_t>(size), kUnknown);
  const std::vector<uint32_t>& lines = has_lines_by_outer_ ? pairs_.outer : pairs_.inner;
  const std::vector<uint32_t>& places = has_lines_by_outer_ ? pairs_.inner : pairs_.outer;
  for (uint32_t id = 0; outgrown && id < size_; ++id) {
    direct_[(lines[id] * line_length_) + places[id]] = id;
  }
}

[[gnu::noinline]] void PairCoder::CodeInArray(std::span<uint32_t> outer, const uint32_t* inner) {
  const uint32_t* const lines = has_lines_by_outer_ ? outer.data() : inner;
  const uint32_t* const places = has_lines_by_outer_ ? inner : outer.data();
  const uint32_t line_length = line_length_;
  uint32_t* const direct = direct_.data();
  uint32_t* const outer_of = pairs_.outer.data();
  uint32_t* const inner_of = pairs_.inner.data();
  uint32_t count = size_;
  const auto slot_of = [=](size_t i) { return direct + (lines[i] * line_length) + places[i]; };
  std::array<uint32_t, kBatchSize> ids;  // NOLINT(*-member-init)
  for (size_t first = 0; first < outer.size(); first += ids.size()) {
    const size_t size = std::min(ids.size(), outer.size() - first);
    ForEachWhere(
        size, [&](size_t i) { return (ids[i] = *slot_of(first + i)) == kUnknown; },
        [&](size_t i) {
          uint32_t* const slot = slot_of(first + i);
          if (*slot == kUnknown) {
            outer_of[count] = outer[first + i];
            inner_of[count] = inner[first + i];
            *slot = count++;
          }
          ids[i] = *slot;
        });
    std::copy_n(ids.data(), size, &outer[first]);
  }
  size_ = count;
}

[[gnu::noinline]] void PairCoder::CodeInTable(std::span<uint32_t> outer, const uint32_t* inner) {
  for (size_t i = 0; i < outer.size(); ++i) {
    outer[i] = index_.Insert(KeyIndex::Pair(outer[i], inner[i]));
  }
  size_ = index_.size();
}

}  // namespace tracepivot
