#include "core/storage/string_pool.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace tracepivot {
namespace {

template <typename Word>
uint64_t Load(const char* bytes) {
  Word word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

// The usual string hashes multiply into 128 bits, which Wasm has to emulate.
uint64_t Mix(uint64_t state, uint64_t word) {
  state = (state ^ word) * 0x9E3779B97F4A7C15;
  return state ^ (state >> 32);
}

// All the bytes of a text that is shorter than eight.
uint64_t LoadShort(const char* bytes, size_t size) {
  if (size >= 4) return Load<uint32_t>(bytes) | (Load<uint32_t>(bytes + size - 4) << 32);
  if (size == 0) return 0;
  return Load<uint8_t>(bytes) | (Load<uint8_t>(bytes + (size / 2)) << 8) |
         (Load<uint8_t>(bytes + size - 1) << 16);
}

uint32_t Hash(std::string_view text) {
  const size_t size = text.size();
  const char* bytes = text.data();
  uint64_t state = size * 0xD6E8FEB86659FD93;
  for (size_t i = 0; i + 8 < size; i += 8) state = Mix(state, Load<uint64_t>(bytes + i));
  state = Mix(state, size >= 8 ? Load<uint64_t>(bytes + size - 8) : LoadShort(bytes, size));
  return static_cast<uint32_t>(Mix(state, 0));
}

// Emscripten's memcmp goes a byte at a time unless both sides are aligned.
bool SameText(std::string_view a, std::string_view b) {
  const size_t size = a.size();
  if (size != b.size()) return false;
  const char* left = a.data();
  const char* right = b.data();
  if (size < 8) return LoadShort(left, size) == LoadShort(right, size);
  uint64_t difference = Load<uint64_t>(left + size - 8) ^ Load<uint64_t>(right + size - 8);
  for (size_t i = 0; i + 8 < size; i += 8) {
    difference |= Load<uint64_t>(left + i) ^ Load<uint64_t>(right + i);
  }
  return difference == 0;
}

}  // namespace

inline size_t StringPool::Probe(std::string_view text, uint32_t hash) const {
  const size_t mask = slots_.size() - 1;
  for (size_t index = hash & mask;; index = (index + 1) & mask) {
    const Slot slot = slots_[index];
    if (slot.code == kEmpty || (slot.hash == hash && SameText(texts_[slot.code], text))) {
      return index;
    }
  }
}

Code StringPool::Intern(std::string_view text) {
  const uint32_t hash = Hash(text);
  size_t index = Probe(text, hash);
  if (slots_[index].code != kEmpty) return slots_[index].code;
  if (texts_.size() * 2 >= slots_.size()) {
    Grow();
    index = Probe(text, hash);
  }
  texts_.push_back(Store(text));
  slots_[index] = {hash, size() - 1};
  return size() - 1;
}

// A look-up is three loads that each wait for the one before, and Wasm cannot prefetch. So each
// load is made for many texts in a loop of its own, in which the cache misses overlap.
void StringPool::InternAll(std::span<const std::string_view> texts, Code* codes) {
  constexpr size_t kGroup = 64;
  std::array<uint32_t, kGroup> hashes{};
  std::array<Slot, kGroup> slots;
  std::array<std::string_view, kGroup> known;
  for (size_t first = 0; first < texts.size(); first += kGroup) {
    const auto group = texts.subspan(first, std::min(kGroup, texts.size() - first));
    const size_t mask = slots_.size() - 1;
    for (size_t i = 0; i < group.size(); ++i) hashes[i] = Hash(group[i]);
    for (size_t i = 0; i < group.size(); ++i) slots[i] = slots_[hashes[i] & mask];
    for (size_t i = 0; i < group.size(); ++i) {
      for (size_t index = hashes[i]; slots[i].hash != hashes[i] && slots[i].code != kEmpty;) {
        slots[i] = slots_[++index & mask];
      }
    }
    for (size_t i = 0; i < group.size(); ++i) {
      if (slots[i].code != kEmpty) known[i] = texts_[slots[i].code];
    }
    for (size_t i = 0; i < group.size(); ++i) {
      const bool is_known = slots[i].code != kEmpty && SameText(known[i], group[i]);
      codes[first + i] = is_known ? slots[i].code : Intern(group[i]);
    }
  }
}

std::optional<Code> StringPool::Find(std::string_view text) const {
  const Code code = slots_[Probe(text, Hash(text))].code;
  return code == kEmpty ? std::nullopt : std::optional(code);
}

std::string_view StringPool::Store(std::string_view text) {
  if (blocks_.empty() || blocks_.back().capacity() - blocks_.back().size() < text.size()) {
    // Blocks start small, because a wide table has thousands of pools.
    const size_t usual = size_t{256} << std::min<size_t>(blocks_.size(), 12);
    blocks_.emplace_back().reserve(std::max(usual, text.size()));
  }
  std::vector<char>& block = blocks_.back();
  block.insert(block.end(), text.begin(), text.end());
  return {block.data() + block.size() - text.size(), text.size()};
}

void StringPool::Grow() {
  std::vector<Slot> grown(slots_.size() * 2);
  const size_t mask = grown.size() - 1;
  for (const Slot slot : slots_) {
    if (slot.code == kEmpty) continue;
    size_t index = slot.hash & mask;
    while (grown[index].code != kEmpty) index = (index + 1) & mask;
    grown[index] = slot;
  }
  slots_ = std::move(grown);
}

}  // namespace tracepivot
