#include "plugins/chrome/pytorch.h"

#include <algorithm>
#include <array>
#include <span>
#include <string>
#include <utility>

#include "core/table/projections.h"
#include "core/trace/columns.h"
#include "core/trace/presets.h"

namespace tracepivot::chrome {
namespace {

// Those in capitals are from before PyTorch 1.12.
constexpr auto kOperatorCategories = std::to_array<std::string_view>({"cpu_op", "Operator"});
constexpr auto kLaunchCategories = std::to_array<std::string_view>(
    {"cuda_runtime", "cuda_driver", "xpu_runtime", "mtia_runtime", "Runtime"});
constexpr auto kGpuCategories = std::to_array<std::string_view>(
    {"kernel", "gpu_memcpy", "gpu_memset", "Kernel", "Memcpy", "Memset"});

// Launches lie just beneath their operators. The limit keeps a search linear.
constexpr int kMostAncestors = 64;

std::string InCategories(std::span<const std::string_view> categories) {
  std::vector<std::string> quoted;
  for (const std::string_view category : categories) quoted.push_back(Concat('\'', category, '\''));
  return Concat("kind = 'sync' and category in (", Join(quoted, ", "), ")");
}

Preset OperatorsPreset(bool has_shapes) {
  std::vector<Field> groups = {"name"};
  if (has_shapes) groups.emplace_back("args.\"Input Dims\"");
  return {"Operators by input shape", "CPU time in each operator. Shapes need record_shapes=True.",
          Ranking(std::move(groups),
                  {"self_time", "self_percent", Labelled("count()", "Count"),
                   Labelled("busy()", "Total time"), Labelled("avg(duration)", "Average")},
                  InCategories(kOperatorCategories)),
          kProducerPriority};
}

Preset KernelsPreset() {
  return {"Kernels by operator",
          "GPU time, by the operator that launched each kernel, copy or fill.",
          Ranking({"operator", InVariant("name", "short")},
                  {Labelled("duration@clipped", "GPU time"),
                   Labelled("duration@clipped / total(duration@clipped)", "% of GPU time"),
                   Labelled("count()", "Count"), Labelled("avg(duration)", "Average")},
                  InCategories(kGpuCategories)),
          kProducerPriority};
}

Preset GpuBusyPreset() {
  return {"GPU busy", "How much of the time each GPU and stream was running anything.",
          Ranking({"process", "thread", "category"},
                  {Labelled("wall()", "Busy"), Labelled("wall() / range_length", "Busy % of range"),
                   Labelled("count()", "Count")},
                  InCategories(kGpuCategories)),
          kProducerPriority};
}

}  // namespace

TorchRole TorchRoleOf(std::string_view category) {
  if (std::ranges::contains(kOperatorCategories, category)) return TorchRole::kOperator;
  if (std::ranges::contains(kLaunchCategories, category)) return TorchRole::kLaunch;
  return std::ranges::contains(kGpuCategories, category) ? TorchRole::kGpuWork : TorchRole::kNone;
}

PyTorch::PyTorch(Workspace& workspace)
    : threads_(workspace.Source<Threads>()),
      slices_(workspace.Source<Slices>()),
      flows_(workspace.Source<Flows>()),
      correlation_(slices_.args().Key("correlation")),
      correlation_kind_(flows_.Kind("correlation")) {}

void PyTorch::Add(TorchRole role, RowId row, const SliceEvent& slice) {
  roles_.resize(row + 1);
  roles_[row] = role;
  const auto correlation = std::ranges::find(slice.args->items(), correlation_, &Arg::key);
  const bool is_correlated =
      correlation != slice.args->items().end() && correlation->type == ArgType::kInteger;
  // "kernel" alone could be any tool's category.
  has_gpu_work_ |= role == TorchRole::kGpuWork && (is_correlated || has_operators_);
  if (role == TorchRole::kOperator && !std::exchange(has_operators_, true)) {
    // This slice stands for the whole recording, and would top every list.
    slices_.LeaveOutOfPresets("name like 'PyTorch Profiler (%'");
  }
  if (!is_correlated || role == TorchRole::kOperator) return;

  const std::string id = Concat(correlation->value.integer());
  // With no time, because the GPU's clock may put a kernel before its launch.
  flows_.Add({threads_.Process(threads_.file(slice.thread).id, {}), correlation_kind_, id},
             {.place = row,
              .is_cause = role == TorchRole::kLaunch,
              .is_effect = role == TorchRole::kGpuWork});
}

std::optional<RowId> PyTorch::OperatorOf(RowId row) {
  if (role(row) == TorchRole::kNone) return std::nullopt;
  const std::optional<RowId> launch = role(row) == TorchRole::kGpuWork ? flows_.Cause(row) : row;
  if (!launch) return std::nullopt;
  std::optional<RowId> ancestor = launch;
  for (int i = 0; ancestor && i < kMostAncestors; ++i, ancestor = slices_.Parent(*ancestor)) {
    if (role(*ancestor) == TorchRole::kOperator) return ancestor;
  }
  return slices_.Parent(*launch).value_or(*launch);
}

void PyTorch::ExtendTables(TableCatalog& catalog) {
  PluginTableBuilder* table = catalog.FindTable("slices");
  if (table == nullptr) return;
  if (has_operators_) {
    table->AddPreset(OperatorsPreset(table->FindColumn("args.Input Dims") != nullptr));
  }
  if (!has_gpu_work_) return;
  AddNameColumn(*table,
                {.name = "operator",
                 .label = "Operator",
                 .description = "The innermost operator that launched this work, or else the "
                                "slice in which it was launched."},
                NamesOf(slices_, FromRow([this](RowId row) { return OperatorOf(row); })));
  table->AddPreset(KernelsPreset());
  table->AddPreset(GpuBusyPreset());
}

}  // namespace tracepivot::chrome
