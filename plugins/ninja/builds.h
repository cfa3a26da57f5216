// Finds the builds in a log's lines. Ninja appends a line for each output as its command ends, with
// times from the start of that build, and marks neither a new build nor a recompaction.

#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "core/storage/cell.h"

namespace tracepivot::ninja {

struct LogEntry {
  uint32_t start = 0;  // Milliseconds.
  uint32_t end = 0;
  int64_t modified = 0;  // The output's time stamp, in a unit that depends on version and system.
  Code output = 0;
  uint64_t command = 0;  // A hash.

  bool operator==(const LogEntry&) const = default;
};

// One command, named by its first output.
struct Step {
  int64_t start = 0;  // Nanoseconds.
  int64_t end = 0;
  Code output = 0;
  uint32_t output_count = 1;
};

struct Build {
  std::vector<Step> steps;
  // The latest run of each command, from any number of builds. Only the durations mean anything.
  bool is_recompacted = false;
};

// A set of outputs that is emptied in constant time.
class OutputSet {
 public:
  void Clear() { ++generation_; }
  // False if it has the output already.
  bool Insert(Code output) {
    if (output >= generations_.size()) generations_.resize((2 * size_t{output}) + 1);
    return std::exchange(generations_[output], generation_) != generation_;
  }

 private:
  std::vector<uint64_t> generations_;  // By output: when it was last inserted.
  uint64_t generation_ = 1;
};

void ForEachBuild(std::span<const LogEntry> entries, int64_t version, OutputSet& scratch,
                  const std::function<void(const Build&)>& on_build);

}  // namespace tracepivot::ninja
