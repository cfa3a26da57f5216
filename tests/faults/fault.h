// Makes a piece of work go wrong at a chosen point: its nth allocation fails, or it is cancelled at
// its nth pause.

#pragma once

#include <cstdint>

#include "core/engine/task.h"

namespace tracepivot::test {

enum class FaultKind : uint8_t { kAllocation, kCancel };

struct Fault {
  static constexpr int64_t kNever = INT64_MAX;

  FaultKind kind = FaultKind::kAllocation;
  int64_t point = kNever;  // From 0.
  bool traps = false;      // Whether to stop the program there, for the sake of its call stack.
};

// A fault can strike, once, for as long as this lives.
class Armed {
 public:
  explicit Armed(Fault fault);
  Armed(const Armed&) = delete;
  Armed& operator=(const Armed&) = delete;
  ~Armed();
};

// How many points of its kind the last fault saw while it was armed.
int64_t PointsPassed();

// Takes one step, unless the fault cancels the job here. Then it fails, and the caller must destroy
// the job, as a host does.
Result<bool> StepOrCancel(Job& job);

// Whether it is the error that StepOrCancel() gives, or that of the engine for want of memory.
bool IsErrorOf(FaultKind kind, std::string_view message);

}  // namespace tracepivot::test
