#include "wasm/memory_budget.h"

#include <malloc.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <new>
#include <utility>

namespace tracepivot::wasm {
namespace {

constexpr size_t kMebibyte = size_t{1024} * 1024;
// Of the 4,096 that can be addressed, some go to the stack, to bookkeeping and to gaps.
constexpr size_t kLargestBudget = 3840 * kMebibyte;
constexpr double kImportShare = 0.6;
// Enough to word and record the error that a refusal causes.
constexpr size_t kGrace = kMebibyte / 4;
constexpr size_t kSpareSize = 16 * kMebibyte;

struct Memory {
  size_t budget = kLargestBudget;
  size_t limit = SIZE_MAX;
  size_t in_use = 0;
  // Given back when the machine runs out before the budget does. Its pages are never touched.
  void* spare = nullptr;
};

constinit Memory memory;

// NOLINTBEGIN(*-no-malloc)
void* Count(void* block) {
  if (block == nullptr) {
    std::free(std::exchange(memory.spare, nullptr));
    throw std::bad_alloc();
  }
  memory.in_use += malloc_usable_size(block);
  return block;
}

void* Allocate(size_t size) {
  if (uint64_t{memory.in_use} + size > memory.limit) {
    memory.limit = std::max(memory.limit, memory.in_use + kGrace);
    throw std::bad_alloc();
  }
  return Count(std::malloc(size));
}

void Release(void* block) {
  memory.in_use -= malloc_usable_size(block);
  std::free(block);
}

void KeepSpare() {
  if (memory.spare == nullptr) memory.spare = std::malloc(kSpareSize);
}
// NOLINTEND(*-no-malloc)

}  // namespace

void SetMemoryBudget(double bytes) {
  memory.budget = static_cast<size_t>(std::clamp<double>(bytes, 0, kLargestBudget));
}

size_t MemoryInUse() { return memory.in_use; }

size_t MemoryLeft() { return memory.budget - std::min(memory.in_use, memory.budget); }

size_t ImportLimit() {
  KeepSpare();
  const size_t taken = std::min(memory.in_use, memory.budget);
  return taken + static_cast<size_t>(kImportShare * static_cast<double>(memory.budget - taken));
}

MemoryLimit::MemoryLimit() : MemoryLimit(memory.budget) {}
MemoryLimit::MemoryLimit(size_t bytes) : outer_limit_(std::exchange(memory.limit, bytes)) {}
MemoryLimit::~MemoryLimit() { memory.limit = outer_limit_; }

}  // namespace tracepivot::wasm

// The array and nothrow forms call these.
void* operator new(size_t size) { return tracepivot::wasm::Allocate(size); }
void operator delete(void* block) noexcept { tracepivot::wasm::Release(block); }
void operator delete(void* block, size_t /*size*/) noexcept { tracepivot::wasm::Release(block); }

// The budget counts these but never refuses them. core/base/hash_map.h says why.
void* operator new(size_t size, std::align_val_t alignment) {
  using tracepivot::wasm::memory;
  void* block = memalign(static_cast<size_t>(alignment), size);
  if (block == nullptr) {
    // The browser itself has refused. A map may not survive that, so the spare goes to it first.
    std::free(std::exchange(memory.spare, nullptr));  // NOLINT(*-no-malloc)
    block = memalign(static_cast<size_t>(alignment), size);
  }
  return tracepivot::wasm::Count(block);
}
void operator delete(void* block, std::align_val_t /*alignment*/) noexcept {
  tracepivot::wasm::Release(block);
}
