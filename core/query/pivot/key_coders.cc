#include "core/query/pivot/key_coders.h"

#include <algorithm>
#include <bit>

namespace tracepivot {
namespace {

constexpr uint32_t kUnknown = KeyIndex::kAbsent;

// Past 16 MB, a sparse array misses the cache as often as the hash table does.
constexpr uint64_t kMaxPairArray = 1 << 22;

}  // namespace

void ValueCoder::Code(std::span<const Cell> values, uint32_t* ids) {
  const uint32_t* direct = direct_.data();
  uint64_t direct_size = direct_.size();
  // Nearly every batch has only known keys, and a loop without a call finds that out fastest.
  uint32_t all_bits = direct_size == 0 ? kUnknown : 0;
  uint64_t key_bits = 0;
  if (direct_size > 0) {
    const auto mask = static_cast<uint32_t>(direct_size - 1);
#pragma unroll 4
    for (size_t i = 0; i < values.size(); ++i) {
      key_bits |= static_cast<uint64_t>(values[i].integer());
      all_bits |= ids[i] = direct[values[i].code() & mask];
    }
  }
  if (all_bits != kUnknown && key_bits < direct_size) return;

  for (size_t i = 0; i < values.size(); ++i) {
    const auto key = static_cast<uint64_t>(values[i].integer());
    uint32_t id = key < direct_size ? direct[static_cast<size_t>(key)] : kUnknown;
    if (id == kUnknown) {
      id = CodeSlowly(values[i]);
      direct = direct_.data();
      direct_size = direct_.size();
    }
    ids[i] = id;
  }
}

uint32_t ValueCoder::CodeSlowly(Cell value) {
  const uint32_t id = index_.Insert(value.integer());
  if (static_cast<uint64_t>(value.integer()) < direct_limit_) {
    if (value.code() >= direct_.size()) direct_.resize(std::bit_ceil(value.code() + 1), kUnknown);
    direct_[value.code()] = id;
  }
  return id;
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
  uint32_t* direct = direct_.data();
  const size_t stride = stride_;
#pragma unroll 4
  for (size_t i = 0; i < outer.size(); ++i) {
    uint32_t& id = direct[(outer[i] * stride) + inner[i]];
    if (id == kUnknown) id = index_.Insert(KeyIndex::Pair(outer[i], inner[i]));
    outer[i] = id;
  }
}

}  // namespace tracepivot
