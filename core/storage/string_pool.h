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
  Code Intern(std::string_view text);
  // The same for each text, but much faster once the pool has outgrown the processor's cache.
  void InternAll(std::span<const std::string_view> texts, Code* codes);
  [[nodiscard]] std::optional<Code> Find(std::string_view text) const;

  std::string_view operator[](Code code) const { return texts_[code]; }
  [[nodiscard]] Code size() const { return static_cast<Code>(texts_.size()); }

 private:
  static constexpr Code kEmpty = ~Code{0};

  struct Slot {
    uint32_t hash = 0;
    Code code = kEmpty;
  };

  // The slot that holds the text, or the empty one where it belongs.
  [[nodiscard]] size_t Probe(std::string_view text, uint32_t hash) const;
  std::string_view Store(std::string_view text);
  void Grow();

  std::vector<Slot> slots_ = std::vector<Slot>(8);
  std::vector<std::string_view> texts_;
  std::vector<std::vector<char>> blocks_;
};

}  // namespace tracepivot
