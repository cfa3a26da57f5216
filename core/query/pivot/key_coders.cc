#include "core/query/pivot/key_coders.h"

#include <algorithm>
#include <bit>
#include <utility>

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

[[gnu::noinline]] size_t CodeKnownPairs(std::span<uint32_t> outer, const uint32_t* inner, size_t i,
                                        const uint32_t* direct, size_t stride) {
#pragma unroll 4
  for (; i < outer.size(); ++i) {
    const uint32_t id = direct[(outer[i] * stride) + inner[i]];
    if (id == kUnknown) break;
    outer[i] = id;
  }
  return i;
}

}  // namespace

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
  if (inner_count > stride_) {
    stride_ = std::bit_ceil(inner_count);
    direct_.clear();
  }
  if (!use_array_ || uint64_t{outer_count} * stride_ > kMaxPairArray) {
    for (size_t i = 0; i < outer.size(); ++i) {
      outer[i] = index_.Insert(KeyIndex::Pair(outer[i], inner[i]));
    }
    return;
  }
  direct_.resize(size_t{outer_count} * stride_, kUnknown);
  for (size_t i = 0;
       (i = CodeKnownPairs(outer, inner, i, direct_.data(), stride_)) < outer.size();) {
    direct_[(outer[i] * stride_) + inner[i]] = index_.Insert(KeyIndex::Pair(outer[i], inner[i]));
  }
}

}  // namespace tracepivot
