#include "plugins/ninja/schedule.h"

#include <cmath>
#include <functional>
#include <queue>

#include "core/trace/ordering.h"

namespace tracepivot::ninja {
namespace {

struct Edge {
  int64_t time;
  bool is_start;
  uint32_t step;
};

// The starts or the ends of the steps that take any time. Ninja logs a step as it ends, so both are
// nearly in order.
std::vector<TimedRow> Sorted(std::span<const Step> steps, int64_t Step::* time) {
  std::vector<TimedRow> sorted;
  sorted.reserve(steps.size());
  for (uint32_t step = 0; step < steps.size(); ++step) {
    if (steps[step].start != steps[step].end)
      sorted.push_back({.start = steps[step].*time, .row = step});
  }
  SortByTime(sorted);
  return sorted;
}

// In order of time. An end comes before a start at its time, to free its slot.
class Edges {
 public:
  explicit Edges(std::span<const Step> steps)
      : starts_(Sorted(steps, &Step::start)), ends_(Sorted(steps, &Step::end)) {}

  [[nodiscard]] bool empty() const { return ended_ == ends_.size(); }
  Edge Take() {
    const bool is_start =
        started_ < starts_.size() && starts_[started_].start < ends_[ended_].start;
    const TimedRow& next = is_start ? starts_[started_++] : ends_[ended_++];
    return {next.start, is_start, next.row};
  }

 private:
  std::vector<TimedRow> starts_;
  std::vector<TimedRow> ends_;
  size_t started_ = 0;
  size_t ended_ = 0;
};

}  // namespace

std::vector<Placement> PlaceSteps(std::span<const Step> steps) {
  std::vector<Placement> placements(steps.size());
  std::vector<double> share_at_start(steps.size());
  std::priority_queue<uint32_t, std::vector<uint32_t>, std::greater<>> free_slots;
  uint32_t running = 0;
  int64_t now = 0;
  double share = 0;        // What a step would have got by now, had it always run.
  double carried = 0;      // What rounding has kept from the steps so far.
  int64_t unassigned = 0;  // Busy time that no finished step has got.
  for (Edges edges(steps); !edges.empty();) {
    const Edge edge = edges.Take();
    if (running > 0) {
      share += static_cast<double>(edge.time - now) / running;
      unassigned += edge.time - now;
    }
    now = edge.time;
    Placement& placement = placements[edge.step];
    if (edge.is_start) {
      share_at_start[edge.step] = share;
      placement.slot = free_slots.empty() ? running : free_slots.top();
      if (!free_slots.empty()) free_slots.pop();
      ++running;
      continue;
    }
    free_slots.push(placement.slot);
    carried += share - share_at_start[edge.step];
    placement.weighted_time = --running == 0 ? unassigned : std::llround(carried);
    carried -= static_cast<double>(placement.weighted_time);
    unassigned -= placement.weighted_time;
  }
  return placements;
}

}  // namespace tracepivot::ninja
