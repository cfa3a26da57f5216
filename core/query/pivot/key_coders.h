// Number distinct keys densely, in order of first appearance. Keys that come as 0, 1, 2... are
// their own numbers. Other small keys go through an array, and the rest through a hash table.

#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "core/storage/cell.h"
#include "core/storage/key_index.h"

namespace tracepivot {

// Replaces each id with what `table` has for it.
void MapIds(std::span<uint32_t> ids, const uint32_t* table);

class ValueCoder {
 public:
  // Values from 0 up to `direct_limit` get a place in the array.
  explicit ValueCoder(uint32_t direct_limit)
      : direct_limit_(direct_limit), are_own_ids_(direct_limit > 0) {}

  void Code(std::span<const Cell> values, uint32_t* ids);

  [[nodiscard]] uint32_t size() const { return static_cast<uint32_t>(values_.size()); }
  // By id. After TakeValues() the coder is of no use.
  [[nodiscard]] const std::vector<Cell>& values() const { return values_; }
  std::vector<Cell> TakeValues() { return std::move(values_); }

 private:
  // Returns false, for good, once a value is not its own id.
  bool CodeAsThemselves(std::span<const Cell> values, uint32_t* ids);
  uint32_t CodeSlowly(Cell value);

  uint32_t direct_limit_;
  // True of a dictionary's codes when no row is left out, and then nothing is looked up.
  bool are_own_ids_;
  std::vector<Cell> values_;
  std::vector<uint32_t> direct_;
  KeyIndex large_values_;
  std::vector<uint32_t> large_ids_;
};

class PairCoder {
 public:
  explicit PairCoder(bool use_array) : use_array_(use_array) {}

  // Replaces each of `outer` with the id of its pair. The counts bound the ids seen so far.
  void Code(std::span<uint32_t> outer, uint32_t outer_count, const uint32_t* inner,
            uint32_t inner_count);
  // The same with one inner id for all. Quicker when most of the pairs are new.
  void CodeWith(std::span<uint32_t> outer, uint32_t outer_count, uint32_t inner,
                uint32_t inner_count);

  [[nodiscard]] uint32_t size() const { return size_; }
  struct Pairs {
    std::vector<uint32_t> outer;
    std::vector<uint32_t> inner;

    void Resize(size_t size) {
      outer.resize(size);
      inner.resize(size);
    }
  };
  // By id.
  [[nodiscard]] Pairs List() const;

 private:
  // Makes the array hold all pairs below these counts, or gives it up for the hash table.
  void Fit(uint32_t outer_count, uint32_t inner_count);
  void CodeInArray(std::span<uint32_t> outer, const uint32_t* inner);
  void CodeInTable(std::span<uint32_t> outer, const uint32_t* inner);

  bool use_array_;
  uint32_t size_ = 0;
  Pairs pairs_;  // With the array: by id, and then room for a batch of new ones.
  // The array has a line for each value of the key that has fewer, such as the run. Rows that lie
  // together mostly share that value, and so stay in one line, which stays in the cache.
  std::vector<uint32_t> direct_;
  bool has_lines_by_outer_ = true;
  uint32_t line_length_ = 0;
  KeyIndex index_;
};

}  // namespace tracepivot
