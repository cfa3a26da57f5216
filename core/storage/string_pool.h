// Interns texts as dense codes, from 0 in order of first appearance. A text never moves, so views
// of it stay valid while the pool grows.

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/storage/cell.h"

namespace tracepivot {

class StringPool {
 public:
  // From this size on, InternAll() is far faster than Intern(). Chosen on the benchmark's CSV.
  static constexpr Code kTextsThatMissTheCache = 4096;

  StringPool() = default;
  StringPool(StringPool&&) = default;
  StringPool& operator=(StringPool&&) = default;

  // In Wasm a view is passed through memory, and its parts in registers.
  Code Intern(std::string_view text) { return Intern(text.data(), text.size()); }
  void InternAll(std::span<const std::string_view> texts, Code* codes);
  [[nodiscard]] std::optional<Code> Find(std::string_view text) const;

  std::string_view operator[](Code code) const { return entries_[code]->text(); }
  [[nodiscard]] Code size() const { return static_cast<Code>(entries_.size()); }

 private:
  class Key;

  // Its text follows it in memory, so one cache miss fetches both. Zeros pad that to eight bytes.
  struct Entry {
    Code code = 0;
    uint32_t size = 0;

    [[nodiscard]] std::string_view text() const {
      return {reinterpret_cast<const char*>(this + 1), size};
    }
  };
  struct Slot {
    uint32_t hash = 0;
    const Entry* entry = nullptr;
  };

  // The slot that holds the text, or the empty one where it belongs.
  [[nodiscard]] size_t Probe(const Key& key) const;
  Code Intern(const char* bytes, size_t size);
  void InternInStages(std::span<const std::string_view> texts, Code* codes);
  Code Add(const char* bytes, size_t length, uint32_t hash);
  const Entry* Store(std::string_view text);
  static void Place(Slot slot, std::vector<Slot>& slots);

  std::vector<Slot> slots_ = std::vector<Slot>(8);
  std::vector<const Entry*> entries_;
  std::vector<std::vector<Entry>> blocks_;
  std::span<Entry> unused_;  // Of the last block.
};

}  // namespace tracepivot
