// A HashMap for the numeric ids that a file gives its own things, and that its records look up
// again and again. The library's hash multiplies into 128 bits, which Wasm has to emulate.

#pragma once

#include <cstdint>
#include <utility>

#include "core/base/hash_map.h"

namespace tracepivot {

struct IdHash {
  using is_avalanching = void;  // NOLINT(readability-identifier-naming): the library's name.

  // The map takes the high bits, in which this spreads consecutive ids evenly.
  uint64_t operator()(uint64_t id) const {
    const uint64_t mixed = id * 0x9E3779B97F4A7C15;
    return mixed ^ (mixed >> 32);
  }
  // For a kind of thing, and its id.
  uint64_t operator()(const std::pair<uint32_t, uint64_t>& id) const {
    return (*this)(id.second + (id.first * 0xD6E8FEB86659FD93));
  }
};

template <typename Id, typename Value>
using IdMap = ankerl::unordered_dense::map<Id, Value, IdHash>;

}  // namespace tracepivot
