// The project's hash map. Its entries are contiguous, and an insertion may move them.

#pragma once

#include <ankerl/unordered_dense.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace tracepivot {

template <typename Key, typename Value>
using HashMap = ankerl::unordered_dense::map<Key, Value>;

struct StringHash {
  // NOLINTBEGIN(readability-identifier-naming): the library's names.
  using is_transparent = void;
  using is_avalanching = void;
  // NOLINTEND(readability-identifier-naming)
  uint64_t operator()(std::string_view text) const {
    return ankerl::unordered_dense::hash<std::string_view>{}(text);
  }
};

// Can be searched with a string_view.
template <typename Value>
using StringMap = ankerl::unordered_dense::map<std::string, Value, StringHash, std::equal_to<>>;

}  // namespace tracepivot
