#include "plugins/ninja/builds.h"

#include <algorithm>

#include "core/base/calendar.h"
#include "core/storage/key_index.h"

namespace tracepivot::ninja {
namespace {

using Entries = std::span<const LogEntry>;

constexpr int64_t kNanosPerMilli = 1'000'000;

// Below this, a time stamp stands for none, in any unit.
constexpr int64_t kSmallestStamp = 100'000'000;
constexpr int64_t kSmallestStampInNanos = kSmallestStamp * kNanosPerSecond * 10;

// From version 6, a stamp in nanoseconds lies between its command's start and end. That dates the
// command, to within what a file system's clock may lag.
bool AreDates(int64_t first, int64_t second, int64_t version) {
  return version >= 6 && std::min(first, second) >= kSmallestStampInNanos;
}

bool BuildBeganAfter(const LogEntry& entry, int64_t stamp, int64_t version) {
  return AreDates(entry.modified, stamp, version) &&
         entry.modified - stamp > (entry.end * kNanosPerMilli) + kNanosPerSecond;
}

bool EndedBefore(const LogEntry& entry, int64_t stamp, int64_t version) {
  return AreDates(entry.modified, stamp, version) &&
         stamp - entry.modified > ((entry.end - entry.start) * kNanosPerMilli) + kNanosPerSecond;
}

// How many entries at the front can be one build: ends do not go back, and no output is made twice.
size_t LeadingBuildSize(Entries entries, int64_t version, OutputSet& outputs) {
  outputs.Clear();
  int64_t newest = 0;
  for (size_t i = 0; i < entries.size(); ++i) {
    const LogEntry& entry = entries[i];
    if (i > 0 && entry == entries[i - 1]) continue;
    if (i > 0 && entry.end < entries[i - 1].end) return i;
    if (!outputs.Insert(entry.output) || BuildBeganAfter(entry, newest, version)) return i;
    newest = std::max(newest, entry.modified);
  }
  return entries.size();
}

Entries UpToFirstRepeatedOutput(Entries entries, OutputSet& outputs) {
  outputs.Clear();
  size_t size = 0;
  while (size < entries.size() && outputs.Insert(entries[size].output)) ++size;
  return entries.first(size);
}

// A real build starts at once, and then something runs nearly all the time.
// The entries are in order of their ends.
bool IsOftenIdle(Entries entries) {
  int64_t idle = 0;
  uint32_t covered_from = entries.back().end;
  for (size_t i = entries.size(); i-- > 0;) {
    idle += std::max<int64_t>(int64_t{covered_from} - entries[i].end, 0);
    covered_from = std::min(covered_from, entries[i].start);
  }
  constexpr uint32_t kUsualDelay = 10;
  const uint32_t length = entries.back().end;
  return idle + covered_from > length / 4 || covered_from > std::max(length / 50, kUsualDelay);
}

// A recompacted part has each output once, but so have builds of different targets. It gives itself
// away by falling into runs that cannot be builds: older than those before them or, where the time
// stamps say nothing, tiny or full of holes.
size_t RecompactedSize(Entries entries, int64_t version, OutputSet& scratch) {
  constexpr size_t kEnoughIdleRuns = 3;
  constexpr size_t kEnoughTinyRuns = 8;
  constexpr size_t kTinyRun = 3;           // On average.
  constexpr size_t kLongestChanceRun = 6;  // Of rising ends, among lines in no order.
  const Entries candidates = UpToFirstRepeatedOutput(entries, scratch);
  size_t recompacted = 0;
  size_t runs = 0;
  size_t idle_runs = 0;
  int64_t newest = 0;
  for (size_t end = 0; end < candidates.size();) {
    const Entries run =
        candidates.subspan(end, LeadingBuildSize(candidates.subspan(end), version, scratch));
    end += run.size();
    ++runs;
    const int64_t earlier = newest;
    int64_t stamp = 0;
    for (const LogEntry& entry : run) {
      if (EndedBefore(entry, newest, version)) recompacted = end;
      stamp = std::max(stamp, entry.modified);
      newest = std::max(newest, stamp);
    }
    if (std::min(stamp, earlier) >= kSmallestStamp && stamp != earlier) {
      if (stamp < earlier) recompacted = end;
    } else if (runs >= kEnoughTinyRuns && end <= runs * kTinyRun) {
      recompacted = end;
    } else if (IsOftenIdle(run) || (recompacted > 0 && run.size() <= kLongestChanceRun)) {
      ++idle_runs;
      if (recompacted > 0 || (idle_runs >= kEnoughIdleRuns && idle_runs * 3 >= runs)) {
        recompacted = end;
      }
    }
  }
  return recompacted;
}

Step StepOf(const LogEntry& entry) {
  return {entry.start * kNanosPerMilli, entry.end * kNanosPerMilli, entry.output};
}

void MergeCommands(Entries entries, std::vector<Step>& steps) {
  const size_t first = steps.size();
  KeyIndex commands;
  for (const LogEntry& entry : entries) {
    // The command is a hash already, so mixing the times in makes a collision no likelier.
    const size_t step = first + commands.Insert(KeyIndex::Pair(entry.start, entry.end) ^
                                                static_cast<int64_t>(entry.command));
    if (step == steps.size()) {
      steps.push_back(StepOf(entry));
    } else if (steps[step].output != entry.output) {
      ++steps[step].output_count;
    }
  }
}

// For entries in order of their ends. Only those that end together can be of one command.
void MergeCommandsInOrder(Entries entries, std::vector<Step>& steps) {
  for (size_t size = 0; !entries.empty(); entries = entries.subspan(size)) {
    for (size = 1; size < entries.size() && entries[size].end == entries[0].end;) ++size;
    if (size == 1) {
      steps.push_back(StepOf(entries[0]));
    } else {
      MergeCommands(entries.first(size), steps);
    }
  }
}

}  // namespace

void ForEachBuild(Entries entries, int64_t version, OutputSet& scratch,
                  const std::function<void(const Build&)>& on_build) {
  Build build;
  if (const size_t size = RecompactedSize(entries, version, scratch); size > 0) {
    build.is_recompacted = true;
    MergeCommands(entries.first(size), build.steps);
    on_build(build);
    entries = entries.subspan(size);
  }
  build.is_recompacted = false;
  while (!entries.empty()) {
    const size_t size = LeadingBuildSize(entries, version, scratch);
    build.steps.clear();
    MergeCommandsInOrder(entries.first(size), build.steps);
    on_build(build);
    entries = entries.subspan(size);
  }
}

}  // namespace tracepivot::ninja
