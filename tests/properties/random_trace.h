#pragma once

#include "tests/properties/random.h"
#include "tests/reference/trace.h"

namespace tracepivot::reference {

struct TraceShape {
  int row_count = 0;
  int name_count = 0;  // With few, stacks are recursive. With many, so are groups many.
  int thread_count = 0;
  int length = 0;  // A multiple of 10.
  bool is_nested = false;
};

Trace RandomTrace(Random& random, const TraceShape& shape);

}  // namespace tracepivot::reference
