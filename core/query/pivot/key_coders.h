// Number distinct keys densely. A hash table holds the truth, and while the keys are small an
// array in front of it answers nearly every row.

#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/storage/cell.h"
#include "core/storage/key_index.h"

namespace tracepivot {

class ValueCoder {
 public:
  // Values from 0 up to `direct_limit` get a place in the array.
  explicit ValueCoder(uint32_t direct_limit) : direct_limit_(direct_limit) {}

  void Code(std::span<const Cell> values, uint32_t* ids);

  [[nodiscard]] uint32_t size() const { return index_.size(); }
  [[nodiscard]] Cell value(uint32_t id) const { return Cell::Integer(index_[id]); }

 private:
  uint32_t CodeSlowly(Cell value);

  uint32_t direct_limit_;
  std::vector<uint32_t> direct_;
  KeyIndex index_;
};

class PairCoder {
 public:
  explicit PairCoder(bool use_array) : use_array_(use_array) {}

  // Replaces each of `outer` with the id of its pair. The counts bound the ids seen so far.
  void Code(std::span<uint32_t> outer, uint32_t outer_count, const uint32_t* inner,
            uint32_t inner_count);

  [[nodiscard]] uint32_t size() const { return index_.size(); }
  [[nodiscard]] uint32_t outer(uint32_t id) const {
    return static_cast<uint32_t>(index_[id] >> 32);
  }
  [[nodiscard]] uint32_t inner(uint32_t id) const { return static_cast<uint32_t>(index_[id]); }

 private:
  bool use_array_;
  uint32_t stride_ = 1;
  std::vector<uint32_t> direct_;
  KeyIndex index_;
};

}  // namespace tracepivot
