#include "core/storage/key_index.h"

namespace tracepivot {

uint32_t KeyIndex::Add(int64_t key, size_t slot) {
  if (keys_.size() * 2 >= slots_.size()) {
    slots_ = std::vector<uint32_t>(slots_.size() * 2, kAbsent);
    for (uint32_t id = 0; id < size(); ++id) slots_[Probe(keys_[id])] = id;
    slot = Probe(key);
  }
  keys_.push_back(key);
  slots_[slot] = size() - 1;
  return size() - 1;
}

}  // namespace tracepivot
