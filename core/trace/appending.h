// What the builders of tables do as they append rows. They stay valid if memory runs out midway.

#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <vector>

#include "core/ingest/source_file.h"
#include "core/storage/cell_column.h"
#include "core/storage/key_index.h"

namespace tracepivot {

// 146 years. The difference of two times that are closer to zero than this cannot overflow.
inline constexpr int64_t kTimeLimit = int64_t{1} << 62;

void CountWildTime(SourceFile& file, uint64_t offset);

// Tells the file's clock about an event, or else counts it as skipped.
inline bool AdmitTime(SourceFile& file, int64_t time, uint64_t offset) {
  if (time <= -kTimeLimit || time >= kTimeLimit) [[unlikely]] {
    CountWildTime(file, offset);
    return false;
  }
  file.clock.Observe(time);
  return true;
}

template <typename Integer>
Cell CellOf(std::optional<Integer> value) {
  return value ? Cell::Integer(*value) : Cell::Null();
}

// Drops a last row that only some of the columns got.
void TrimToShortest(std::initializer_list<CellColumn*> columns);

// The number of `key` in `index`. A new key gets `item` at that place in `items`.
template <typename Item>
uint32_t FindOrAppend(KeyIndex& index, int64_t key, std::vector<Item>& items, const Item& item) {
  if (const uint32_t found = index.Find(key); found != KeyIndex::kAbsent) return found;
  items.resize(index.size() + 1);
  items.back() = item;
  return index.Insert(key);
}

}  // namespace tracepivot
