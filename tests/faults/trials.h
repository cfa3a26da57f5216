// The pieces of work that are made to go wrong.

#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tests/faults/fault.h"

namespace tracepivot::test {

struct Trial {
  std::string name;
  // Starts afresh, does the work with the fault armed, and checks what that leaves.
  std::function<Status(Fault)> run;
};

// Each command of commands.txt.
std::vector<Trial> CommandTrials();

// The opening of each sample in tests/data.
std::vector<Trial> ImportTrials();

}  // namespace tracepivot::test
