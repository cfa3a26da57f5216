#include "core/trace/stray_events.h"

#include <algorithm>

#include "core/base/calendar.h"

namespace tracepivot {
namespace {

constexpr DiagnosticKind kStrays{
    "stray_events", "A few events lie long before the rest of the recording.", Severity::kNote};

constexpr size_t kEventsPerStray = 10;

double Between(int64_t from, int64_t to) {
  return static_cast<double>(to) - static_cast<double>(from);
}

}  // namespace

void StrayEvents::Keep(Span span) {
  earliest_.push_back(span);
  if (earliest_.size() == 2 * kMostStrays) DropLatest();
}

void StrayEvents::DropLatest() {
  std::ranges::sort(earliest_);
  if (earliest_.size() <= kMostStrays) return;
  threshold_ = earliest_[kMostStrays].start;
  earliest_.resize(kMostStrays + 1);
}

void StrayEvents::Finish(SourceFile& file) {
  DropLatest();
  FileClock& clock = file.clock;
  size_t strays = 0;
  int64_t busy_until = INT64_MIN;
  for (size_t i = 1; i < earliest_.size() && i <= count_ / kEventsPerStray; ++i) {
    busy_until = std::max(busy_until, earliest_[i - 1].end);
    const int64_t start = earliest_[i].start;
    const double gap = Between(busy_until, start);
    const double rest = Between(start, clock.last());
    if (rest > 0 && gap >= kNanosPerSecond && gap > rest / 2 &&
        Between(clock.first(), start) > rest) {
      strays = i;
    }
  }
  if (strays == 0) return;
  clock.recording = {earliest_[strays].start, EndOf(clock.last(), 1)};
  file.diagnostics.Count(kStrays, std::nullopt, static_cast<int64_t>(strays));
}

}  // namespace tracepivot
