// The columns and presets of `build_steps`.

#include <algorithm>
#include <utility>

#include "core/table/projections.h"
#include "core/trace/columns.h"
#include "core/trace/presets.h"
#include "plugins/ninja/build_steps.h"

namespace tracepivot::ninja {
namespace {

void AddPresets(PluginTableBuilder& table, bool has_many_files, bool has_many_builds) {
  const auto by_build = [=](Field key, std::vector<Field> columns) {
    View view = Ranking({std::move(key)}, std::move(columns));
    if (has_many_builds) view.groups.insert(view.groups.begin(), "build");
    if (has_many_files) view.groups.insert(view.groups.begin(), "file");
    view.expansion.depth = static_cast<uint32_t>(view.groups.size());
    view.chart.value = InVariant("duration", "clipped");  // Weighted time is never clipped.
    return view;
  };
  const Field steps = Labelled("count()", "Steps");
  const std::vector<Field> shares = {"weighted_time", "build_share", "duration", "parallelism",
                                     steps};
  View serialising = by_build("output", shares);
  serialising.sort.push_back(Descending("duration"));
  table.AddPreset({"What serialises the build",
                   "Steps by their share of the time that you waited. A step that runs alone gets "
                   "all of its duration.",
                   serialising, 50});
  table.AddPreset({"Parallelism by kind of output",
                   "Compiling, linking and generating, and how many steps ran beside each.",
                   by_build(InVariant("output", "extension"), shares), 40});
  table.AddPreset({"By directory", "Which parts of the project the build's time goes to.",
                   by_build(InVariant("output", "tree"), shares), 30});
  table.AddPreset({"Longest steps", "Steps by duration, whatever ran beside them.",
                   by_build("output", {"duration", "start", "weighted_time"}), 20});
  table.AddPreset({.name = "All steps"});
}

}  // namespace

void BuildSteps::AddTables(TableCatalog& catalog) {
  if (weighted_times_.size() == 0) return;
  PluginTableBuilder& table = catalog.AddTable(
      {"build_steps", "Build steps", "The commands that Ninja ran."}, weighted_times_.size());
  AddColumns(table);
  AddPresets(table, !lanes_.empty() && lanes_.front().file != lanes_.back().file,
             std::ranges::any_of(lanes_, [](const Lane& lane) { return lane.build > 1; }));
}

void BuildSteps::AddColumns(PluginTableBuilder& table) {
  const auto of_lane = [this](auto value_of) {
    return Lookup(lane_ids_, [this, value_of](int64_t lane) { return value_of(lanes_[lane]); });
  };
  const ProjectionPtr files = of_lane([](const Lane& lane) { return lane.file; });
  TableRoles roles{.duration = Stored(durations_, kDurationType),
                   .lane = Stored(lane_ids_, kIdType),
                   .lane_label = of_lane([](const Lane& lane) {
                     return Concat("Build ", lane.build, " / slot ", lane.slot.value_or(1));
                   }),
                   .label = Stored(outputs_, paths_)};

  table.AddColumn({"build", "Build", Aggregation::kUnique, "Counts the builds of a log, from 1."},
                  of_lane([](const Lane& lane) { return Id{lane.build}; }));
  AddLocationColumn(table, {"output", "Output", {}, "The first output of the command."},
                    roles.label);
  roles.start = AddTimeColumn(table, {"start", "Start", {}, "Each build has its own time."},
                              workspace_, files, starts_);
  AddDurationColumn(table, "How long the command ran.", roles.duration, roles);
  table.AddColumn({"weighted_time", "Weighted time", Aggregation::kSum,
                   "Each moment is divided among the steps that run in it, so this adds up to the "
                   "time that the build was busy."},
                  Stored(weighted_times_, kDurationType));
  table.AddColumn({"build_share", "% of parent", {}, "Weighted time, of that of the group above."},
                  Formula("weighted_time / parent(weighted_time)", kPercentType));
  table.AddComposedColumn(
      {"parallelism", "Parallelism", {}, "How many steps ran at once: duration / weighted time."},
      "number(sum(duration where weighted_time is not null)) / number(weighted_time)");
  table.AddColumn({"outputs", "Outputs", Aggregation::kSum, "How many files the command makes."},
                  Stored(output_counts_, kIntegerType));
  table.AddColumn({"slot", "Slot", Aggregation::kUnique, "The first job slot that was free."},
                  of_lane([](const Lane& lane) {
                    return lane.slot ? std::optional(Id{int64_t{*lane.slot}}) : std::nullopt;
                  }));
  AddFileColumn(table, workspace_, files);
  table.SetRoles(std::move(roles));
}

}  // namespace tracepivot::ninja
