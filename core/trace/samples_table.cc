// The columns and presets of `samples`.

#include <algorithm>
#include <utility>

#include "core/table/markers.h"
#include "core/table/path_projections.h"
#include "core/table/projections.h"
#include "core/trace/columns.h"
#include "core/trace/sample_presets.h"
#include "core/trace/sample_projections.h"
#include "core/trace/samples.h"

namespace tracepivot {
namespace {

// A file with more events than this has them all in `weight`, but not each in its own column.
constexpr size_t kMaxWeightColumns = 256;

ValueType TypeOf(WeightUnit unit, bool is_real) {
  ValueType type = kIntegerType;
  if (unit == WeightUnit::kNanoseconds) type = kDurationType;
  if (unit == WeightUnit::kBytes) type = kBytesType;
  return is_real ? type.AsReal() : type;
}

// V8 names the function so, and a kernel runs its idle loop on thread 0.
constexpr std::string_view kIdleFunction = "(idle)";

bool IsIdleThread(const Threads& threads, ThreadId thread) {
  if (threads.tid(thread) != 0) return false;
  const std::string name = Lower(threads.Describe(thread));
  return name.contains("swapper") || name.contains("idle");
}

void AddIdleColumn(PluginTableBuilder& table, const Threads& threads,
                   const ProjectionPtr& thread_ids, bool has_idle_function) {
  const ProjectionPtr is_idle =
      EitherOf(LookupText(table.FindColumn("function")->values.projection,
                          [](std::string_view name) { return name == kIdleFunction; }),
               Lookup(thread_ids, [&threads](int64_t thread) {
                 return IsIdleThread(threads, static_cast<ThreadId>(thread));
               }));
  bool may_have_any = has_idle_function;
  for (ThreadId thread = 0; thread < threads.size(); ++thread) {
    may_have_any |= IsIdleThread(threads, thread);
  }
  const RowId count = may_have_any ? CountTrue(*is_idle, table.row_count()) : 0;
  table.AddColumn({.name = "idle",
                   .label = "Idle",
                   .description = "Whether the program or the CPU had no work.",
                   .is_detail = true},
                  ProjectionPtr(std::make_shared<LeftOutRows>(is_idle, "Idle samples", count)));
}

uint32_t First(int64_t pair) { return static_cast<uint32_t>(pair >> 32); }
uint32_t Second(int64_t pair) { return static_cast<uint32_t>(pair); }

}  // namespace

std::optional<std::string> Samples::WeightFormula(std::string_view event_name) const {
  for (const Measure& measure : measures_) {
    if (!measure.formula.empty() && texts_[measure.name] == event_name) return measure.formula;
  }
  return std::nullopt;
}

std::vector<uint32_t> Samples::RankedMeasures() const {
  std::vector<uint32_t> ranked;
  for (uint32_t index = 0; index < measures_.size(); ++index) {
    if (measures_[index].has_samples) ranked.push_back(index);
  }
  auto best = preferred_ ? std::ranges::find(ranked, First(events_[*preferred_])) : ranked.end();
  if (best == ranked.end()) {
    best = std::ranges::find(ranked, WeightUnit::kNanoseconds,
                             [this](uint32_t index) { return measures_[index].unit; });
  }
  if (best != ranked.end()) std::rotate(ranked.begin(), best, best + 1);
  return ranked;
}

std::vector<SampleMeasure> Samples::AddWeightColumns(PluginTableBuilder& table) {
  std::vector<uint32_t> ranked = RankedMeasures();
  const ProjectionPtr measures = Lookup(
      event_ids_, [this](int64_t event) { return First(events_[static_cast<EventId>(event)]); });
  const ProjectionPtr full_names = Lookup(event_ids_, [this](int64_t event) {
    return texts_[Second(events_[static_cast<EventId>(event)])];
  });
  table.AddColumnWithVariants(
      {.name = "event", .label = "Event", .description = "What the weight measures."},
      Lookup(measures,
             [this](int64_t index) { return texts_[measures_[static_cast<size_t>(index)].name]; }),
      [&full_names](const RootColumnBuilder& builder) {
        builder.WithToggle({"full", "In full", "With its modifiers."}, full_names).Build();
      });

  WeightUnit common_unit = measures_[ranked.front()].unit;
  for (const uint32_t index : ranked) {
    if (measures_[index].unit != common_unit) common_unit = WeightUnit::kCount;
  }
  ProjectionPtr all_weights = Stored(weights_.cells(), TypeOf(common_unit, weights_.is_real()));
  if (ranked.size() > 1) all_weights = std::make_shared<MixedMeasures>(all_weights, measures);
  table.AddColumn({"weight", "Weight", Aggregation::kSum,
                   "How much of its event the sample stands for. Add up one event at a time."},
                  all_weights);

  ranked.resize(std::min(ranked.size(), kMaxWeightColumns));
  std::vector<SampleMeasure> added;
  for (const uint32_t index : ranked) {
    Measure& measure = measures_[index];
    const std::string_view event = texts_[measure.name];
    // Two files may give one event different units.
    std::string name = Concat("weight.", ReplaceAll(event, "\"", "'"));
    while (table.FindColumn(name)) name += '+';
    const ProjectionPtr weights = WeightsOfMeasure(TypeOf(measure.unit, weights_.is_real()),
                                                   weights_.cells(), measures, index);
    table.AddColumn({name, std::string(event), Aggregation::kSum,
                     Concat("The weight of the samples of ", event, "."), true},
                    weights);
    measure.formula = Concat('"', name, '"');
    added.push_back({std::string(event), measure.formula});
  }
  if (added.size() == 1) added.front().formula = "weight";
  return added;
}

void Samples::AddStackColumns(PluginTableBuilder& table) {
  using FrameText = std::function<std::string_view(FrameId)>;
  const FrameText function_of = [this](FrameId frame) { return texts_[First(frames_[frame])]; };
  const FrameText module_of = [this](FrameId frame) { return texts_[Second(frames_[frame])]; };
  const HierarchicalProjectionPtr frames =
      InModules(Paths(Stored(stack_ids_, kIdType), stacks_), module_of);
  const auto of_leaf = [&](const FrameText& text_of) {
    return Lookup(frames, [this, text_of](int64_t stack) {
      const std::string_view text = text_of(stacks_.label(static_cast<StackId>(stack)));
      return text.empty() ? std::nullopt : std::optional(text);
    });
  };
  AddNameColumn(table,
                {.name = "function",
                 .label = "Function",
                 .description = "The function that was running: the leaf of the stack."},
                of_leaf(function_of));
  AddLocationColumn(table,
                    {.name = "module",
                     .label = "Module",
                     .description = "The library, program or script that holds the function."},
                    of_leaf(module_of));
  AddStackColumn(table, "The function and its callers.", Relabelled(frames, function_of),
                 Folded(Relabelled(frames, [module_of](FrameId frame) {
                   return module_of(frame).empty() ? kUnknownName : module_of(frame);
                 })));
}

void Samples::AddTables(TableCatalog& catalog) {
  const RowId rows = weights_.cells().size();
  if (rows == 0) return;
  for (CellColumn* column : {&times_, &cpus_, &arg_lists_, &sources_}) column->Resize(rows);
  PluginTableBuilder& table =
      catalog.AddTable({"samples", "Samples", "Stacks that a profiler saw, with weights."}, rows);
  const ProjectionPtr threads = Stored(thread_ids_, kIdType);
  const ProjectionPtr files = threads_.Files(threads);
  const ProjectionPtr times =
      AddTimeColumn(table, {.name = "time", .label = "Time"}, workspace_, files, times_);
  const std::vector<SampleMeasure> measures = AddWeightColumns(table);
  threads_.AddProcessColumn(table, threads);
  threads_.AddThreadColumn(table, threads);
  table.AddColumn({.name = "cpu", .label = "CPU"}, Stored(cpus_, kIdType));
  AddStackColumns(table);
  AddFileColumn(table, workspace_, files);
  AddLocationColumn(table,
                    {.name = "source",
                     .label = "Source line",
                     .description = "The file and line that were running, if recorded.",
                     .is_detail = source_lines_.size() == 0},
                    Stored(sources_, source_lines_));
  args_.AddColumns(table, arg_lists_);
  TableRoles roles{.label = table.FindColumn("function")->values.projection};
  if (has_times_) {
    roles.start = times;
    roles.lane = threads;
    roles.lane_label = threads_.Descriptions(threads);
  }
  table.SetRoles(std::move(roles));
  AddIdleColumn(table, threads_, threads, texts_.Find(kIdleFunction).has_value());
  AddSamplePresets(table, measures, has_threads_, has_times_);
}

}  // namespace tracepivot
