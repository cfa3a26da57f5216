// The project's hash map. Its entries are contiguous, and an insertion may move them.

#pragma once

#include <ankerl/unordered_dense.h>

#include <cstdint>
#include <memory>
#include <new>
#include <string>
#include <string_view>

// A map cannot survive being refused memory for its buckets: it frees the old ones before it asks
// for more, and it allocates while it is moved, which must not throw. So they come from the aligned
// form of `new`, which wasm/memory_budget.cc counts but does not refuse.
// NOLINTBEGIN(readability-identifier-naming, *-explicit-*): the standard fixes these members.
template <>
struct std::allocator<ankerl::unordered_dense::bucket_type::standard> {
  using value_type = ankerl::unordered_dense::bucket_type::standard;
  using propagate_on_container_move_assignment = std::true_type;
  static constexpr std::align_val_t kAlignment{8};

  allocator() = default;
  template <typename Other>
  allocator(const allocator<Other>& /*other*/) {}

  static value_type* allocate(size_t count) {
    return static_cast<value_type*>(::operator new(count * sizeof(value_type), kAlignment));
  }
  static void deallocate(value_type* buckets, size_t /*count*/) {
    ::operator delete(buckets, kAlignment);
  }
};
// NOLINTEND(readability-identifier-naming, *-explicit-*)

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
