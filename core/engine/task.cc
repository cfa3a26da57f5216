#include "core/engine/task.h"

#include <ctime>
#include <limits>
#include <new>

namespace tracepivot {
namespace {

// Asking a browser for the time costs as much as grouping a hundred rows. So while steps are short,
// some go untimed.
constexpr double kShortMilliseconds = 0.5;
constexpr int kUntimedSteps = 3;

}  // namespace

double NowMilliseconds() {
  std::timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (static_cast<double>(now.tv_sec) * 1e3) + (static_cast<double>(now.tv_nsec) / 1e6);
}

Status WithinMemory(const std::function<Status()>& work) {
  try {
    return work();
  } catch (CallbackFailure& failure) {
    return std::unexpected(std::move(failure.error));
  } catch (const std::bad_alloc&) {
    return Fail(ErrorCode::kMemory,
                "There is not enough memory for this. Narrow it with a filter or a time range.");
  }
}

Result<bool> Job::Step(double milliseconds) {
  if (!outcome_ || *outcome_) return outcome_;
  double now = NowMilliseconds();
  const double deadline = now + milliseconds;
  const Status status = WithinMemory([&] {
    for (int untimed = 0; (outcome_ = steps_.Advance()) && !*outcome_;) {
      if (untimed-- > 0) continue;
      const double before = std::exchange(now, NowMilliseconds());
      if (now >= deadline) break;
      untimed = now - before < kShortMilliseconds ? kUntimedSteps : 0;
    }
    return Status();
  });
  if (!status) outcome_ = std::unexpected(status.error());
  if (!outcome_ || *outcome_) steps_ = Steps();
  return outcome_;
}

Status Job::Finish() {
  TP_RETURN_IF_ERROR(Step(std::numeric_limits<double>::infinity()));
  return {};
}

}  // namespace tracepivot
