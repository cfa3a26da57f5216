#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

namespace tracepivot {

// Calls `visit(i)` for each i below `count` for which `test(i)` is 1 and not 0, when those are few
// and come at random. A branch for each would be mispredicted. So it tests a block at a time, and
// `test` does not see what `visit` has done within the same block.
template <typename Test, typename Visit>
void ForEachWhere(size_t count, Test test, Visit visit) {
  constexpr size_t kBlock = 32;
  size_t first = 0;
  for (; first + kBlock <= count; first += kBlock) {
    uint32_t bits = 0;
#pragma unroll
    for (size_t i = 0; i < kBlock; ++i) bits |= static_cast<uint32_t>(test(first + i)) << i;
    for (; bits != 0; bits &= bits - 1) visit(first + static_cast<size_t>(std::countr_zero(bits)));
  }
#pragma clang loop vectorize(disable) unroll(disable)
  for (; first < count; ++first) {
    if (test(first)) visit(first);
  }
}

}  // namespace tracepivot
