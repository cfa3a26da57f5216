// faults [POINTS [NAME [POINT]]]: makes work go wrong at many points, one at a time. Each time the
// engine must give an ordinary error, and then the same work must give the right answer.
//
// A trial gets POINTS failed allocations and as many cancels, evenly spread, or with 0 all that it
// has. NAME keeps to the trials whose names contain it. POINT aborts at that allocation, to show
// its call stack. The program has no test framework, so that it runs as Wasm too.

#include <cstdio>
#include <cstdlib>

#include "tests/engine/opened.h"
#include "tests/faults/trials.h"
#include "tests/properties/standard_regex.h"

namespace tracepivot::test {
namespace {

// How many points of each kind a trial gets at most. 0 is all of them.
struct Points {
  int64_t allocations = 20;
  int64_t cancels = 0;
};

Status FinishOrCancel(Job& job) {
  for (;;) {
    TP_ASSIGN_OR_RETURN(const bool is_done, StepOrCancel(job));
    if (is_done) return {};
  }
}

// Returns how many points it tried.
Result<int64_t> TryPoints(const Trial& trial, FaultKind kind, int64_t most) {
  TP_RETURN_IF_ERROR(trial.run({kind}));
  const int64_t count = PointsPassed();
  const int64_t tried = most == 0 ? count : std::min(most, count);
  for (int64_t i = 0; i < tried; ++i) {
    const int64_t point = ((2 * i) + 1) * count / (2 * tried);
    if (const Status status = trial.run({kind, point}); !status) {
      return Fail(ErrorCode::kInput, kind == FaultKind::kCancel ? "pause " : "allocation ", point,
                  " of ", count, ": ", status.error().message);
    }
  }
  return tried;
}

int RunTrials(Points most, std::string_view wanted, const char* trap) {
  reference::LendStandardRegexes();
  finish_job = FinishOrCancel;
  std::vector<Trial> trials = CommandTrials();
  for (Trial& trial : ImportTrials()) trials.push_back(std::move(trial));
  std::erase_if(trials, [wanted](const Trial& trial) { return !trial.name.contains(wanted); });

  int64_t allocations = 0;
  int64_t cancels = 0;
  int failures = 0;
  for (const Trial& trial : trials) {
    if (trap != nullptr && trial.run({})) {
      static_cast<void>(trial.run({.point = std::atoll(trap), .traps = true}));
    }
    for (const FaultKind kind : {FaultKind::kAllocation, FaultKind::kCancel}) {
      const bool is_cancel = kind == FaultKind::kCancel;
      const Result<int64_t> tried =
          TryPoints(trial, kind, is_cancel ? most.cancels : most.allocations);
      (is_cancel ? cancels : allocations) += tried.value_or(0);
      if (tried) continue;
      std::printf("%s, %s\n\n", trial.name.c_str(), tried.error().message.c_str());
      ++failures;
    }
  }
  std::puts(Concat(trials.size(), " trials, ", allocations, " failed allocations, ", cancels,
                   " cancels: ", failures, " went wrong.")
                .c_str());
  return failures == 0 && allocations > 0 ? 0 : 1;
}

}  // namespace
}  // namespace tracepivot::test

int main(int argc, char** argv) {
  using tracepivot::test::Points;
  const Points most = argc > 1 ? Points{std::atoll(argv[1]), std::atoll(argv[1])} : Points();
  return tracepivot::test::RunTrials(most, argc > 2 ? argv[2] : "", argc > 3 ? argv[3] : nullptr);
}
