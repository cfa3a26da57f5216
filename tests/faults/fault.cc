#include "tests/faults/fault.h"

#include <cstdlib>
#include <new>

namespace tracepivot::test {
namespace {

constexpr std::string_view kCancelled = "The test cancelled it.";

constinit Fault armed_fault;
constinit bool is_armed = false;
constinit int64_t points_passed = 0;

bool Strikes(FaultKind kind) {
  if (!is_armed || kind != armed_fault.kind || points_passed++ != armed_fault.point) return false;
  if (armed_fault.traps) std::abort();
  return true;
}

}  // namespace

Armed::Armed(Fault fault) {
  armed_fault = fault;
  is_armed = true;
  points_passed = 0;
}

Armed::~Armed() { is_armed = false; }

int64_t PointsPassed() { return points_passed; }

Result<bool> StepOrCancel(Job& job) {
  if (Strikes(FaultKind::kCancel)) return Fail(ErrorCode::kInput, kCancelled);
  return job.Step(0);
}

bool IsErrorOf(FaultKind kind, std::string_view message) {
  if (kind == FaultKind::kCancel) return message == kCancelled;
  return message.starts_with("There is not enough memory") || message.contains("Memory ran out");
}

}  // namespace tracepivot::test

// NOLINTBEGIN(*-no-malloc)
void* operator new(size_t size, const std::nothrow_t& /*tag*/) noexcept {
  using tracepivot::test::FaultKind;
  using tracepivot::test::Strikes;
  return Strikes(FaultKind::kAllocation) ? nullptr : std::malloc(size);
}

void* operator new(size_t size) {
  void* block = operator new(size, std::nothrow);
  if (block == nullptr) throw std::bad_alloc();
  return block;
}

void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, size_t /*size*/) noexcept { std::free(block); }
// NOLINTEND(*-no-malloc)
