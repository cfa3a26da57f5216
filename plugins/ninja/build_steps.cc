#include "plugins/ninja/build_steps.h"

#include "core/trace/appending.h"
#include "plugins/ninja/schedule.h"

namespace tracepivot::ninja {

void BuildSteps::Add(SourceFile& file, int64_t number, const Build& build) {
  const bool is_timed = !build.is_recompacted;
  const auto if_timed = [is_timed](int64_t time) {
    return is_timed ? Cell::Integer(time) : Cell();
  };
  const std::vector<Placement> placements =
      is_timed ? PlaceSteps(build.steps) : std::vector<Placement>(build.steps.size());
  const auto first_lane = static_cast<uint32_t>(lanes_.size());
  for (size_t i = 0; i < build.steps.size(); ++i) {
    const Step& step = build.steps[i];
    const uint32_t lane = first_lane + placements[i].slot;
    while (lanes_.size() <= lane) {
      const auto slot = static_cast<uint32_t>(lanes_.size() - first_lane + 1);
      lanes_.push_back({file.id, number, is_timed ? std::optional(slot) : std::nullopt});
    }
    if (is_timed) {
      file.clock.Observe(step.start);
      file.clock.Observe(step.end);
    }
    lane_ids_.Append(lane);
    outputs_.Append(step.output);
    output_counts_.Append(step.output_count);
    starts_.Append(if_timed(step.start));
    durations_.Append(step.end - step.start);
    weighted_times_.Append(if_timed(placements[i].weighted_time));
  }
}

void BuildSteps::FinishFile(SourceFile& /*file*/) {
  TrimToShortest({&lane_ids_, &outputs_, &output_counts_, &starts_, &durations_, &weighted_times_});
}

}  // namespace tracepivot::ninja
