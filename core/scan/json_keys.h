// Numbers the keys of JSON objects by their path, and remembers which key followed which.
// Producers write their keys in a few fixed orders, so a reader can usually take a key together
// with the punctuation and indentation around it in one comparison.

#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/scan/byte_block.h"
#include "core/storage/key_index.h"
#include "core/storage/string_pool.h"

namespace tracepivot {

// Dense, in order of first appearance.
using JsonKey = uint32_t;

class JsonKeys {
 public:
  static constexpr JsonKey kRoot = 0;           // The parent of a record's own keys.
  static constexpr JsonKey kOverflow = 1;       // Stands for every new key past kMaxKeys.
  static constexpr JsonKey kFirst = 2;          // What the first call of Child() returns.
  static constexpr JsonKey kEnd = ~JsonKey{0};  // No key: the object has ended.
  static constexpr JsonKey kMaxKeys = 100'000;

  JsonKeys();

  JsonKey Child(JsonKey parent, std::string_view name);

  [[nodiscard]] JsonKey size() const { return edges_.size(); }
  [[nodiscard]] JsonKey parent(JsonKey key) const {
    return static_cast<JsonKey>(edges_[key] >> 32);
  }
  [[nodiscard]] std::string_view name(JsonKey key) const {
    return names_[static_cast<Code>(edges_[key])];
  }
  // The names that lead from `ancestor` to `key`, joined by dots.
  [[nodiscard]] std::string Path(JsonKey key, JsonKey ancestor = kRoot) const;

 private:
  friend class JsonReader;

  // The bytes that once led from one value to the next, such as `, "tid": `.
  struct Guess {
    static constexpr size_t kCapacity = 2 * kBlockSize;

    [[nodiscard]] bool Matches(const char* at) const {
      const uint32_t low = MatchBits(LoadBlock(at) == LoadBlock(bytes.data()));
      if ((~low & head_bits) != 0) return false;
      if (length <= kBlockSize) [[likely]] {
        return true;
      }
      const uint32_t high = MatchBits(LoadBlock(at + kBlockSize) == LoadBlock(&bytes[kBlockSize]));
      return static_cast<uint32_t>(std::countr_one(high) + kBlockSize) >= length;
    }

    std::array<char, kCapacity> bytes{};
    // One for each of its bytes in the first block. With more than a block has, it matches nothing.
    uint32_t head_bits = ~0U;
    uint32_t length = 0;
    JsonKey key = kEnd;
  };
  // The latest first. With indentation, the end of the object takes one of them too.
  using Guesses = std::array<Guess, 3>;

  struct Node {
    Guesses next;
    Guesses first_child;
  };

  StringPool names_;
  KeyIndex edges_;  // (parent, name)
  std::vector<Node> nodes_;
};

}  // namespace tracepivot
