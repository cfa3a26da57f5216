// The `samples` table: weighted stacks. Each event also gets a column `weight.EVENT` in its own
// unit, and the presets use those, so they never add different events together.

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/trace/args.h"
#include "core/trace/number_column.h"
#include "core/trace/sample_presets.h"
#include "core/trace/threads.h"

namespace tracepivot {

using FrameId = uint32_t;
using StackId = PathId;
using EventId = uint32_t;

inline constexpr StackId kEmptyStack = PathTree::kRoot;
// For a function or module whose name was not recorded.
inline constexpr std::string_view kUnknownName = "[unknown]";

enum class WeightUnit : uint8_t { kCount, kNanoseconds, kBytes };

struct Sample {
  ThreadId thread = 0;  // Threads::WholeFile() if the format has none.
  EventId event = 0;
  StackId stack = kEmptyStack;
  Number weight = 1;
  std::optional<int64_t> time;
  std::optional<uint32_t> cpu;
  const ArgList* args = nullptr;  // With keys from Samples::args().
  uint64_t offset = 0;            // In the file, for diagnostics.
  std::optional<Code> source;     // Where the leaf was, from Samples::SourceLine().
};

// Samples of one thread and event, as columns of one length.
struct TimedSamples {
  ThreadId thread = 0;
  EventId event = 0;
  std::span<const Cell> times;  // In order, and within kTimeLimit. At least one.
  std::span<const Cell> stacks;
  std::span<const Cell> weights;  // Integers.
  std::span<const Cell> sources;  // Empty if none has one.
};

class Samples final : public TableSource {
 public:
  explicit Samples(Workspace& workspace);

  // Each of these finds or adds. Texts must be valid UTF-8.
  // `full_name` is for `event@full`, if it differs: "cpu_core/cycles/u".
  EventId Event(std::string_view name, WeightUnit unit, std::string_view full_name = {});
  FrameId Frame(std::string_view function, std::string_view module = {});
  // "app.cc:16". Nothing unless the file has a name and the line counts from 1.
  std::optional<Code> SourceLine(std::string_view file, int64_t line);
  // Stacks are built from the outermost caller inwards.
  StackId Push(StackId caller, FrameId frame) { return stacks_.Child(caller, frame); }
  ArgStore& args() { return args_; }

  void Add(const Sample& sample);
  // Several times as fast.
  void AddAll(const TimedSamples& samples);

  // The event that presets sort by. By default the first that measures time, or else the first.
  void PreferEvent(EventId event) { preferred_ = event; }

  // The formula for an event's own weight column, for a plugin that adds columns or presets in
  // ExtendTables(). Nothing if no sample has that event.
  [[nodiscard]] std::optional<std::string> WeightFormula(std::string_view event_name) const;

  void FinishFile(SourceFile& file) override;
  void AddTables(TableCatalog& catalog) override;

 private:
  // Events that differ only in their full names are one measure.
  struct Measure {
    Code name = 0;
    WeightUnit unit = WeightUnit::kCount;
    bool has_samples = false;
    std::string formula;  // Once it has a column.
  };

  // Those that have samples, the preferred one first.
  [[nodiscard]] std::vector<uint32_t> RankedMeasures() const;
  std::vector<SampleMeasure> AddWeightColumns(PluginTableBuilder& table);
  void AddStackColumns(PluginTableBuilder& table);

  Workspace& workspace_;
  Threads& threads_;
  StringPool texts_;
  KeyIndex frames_;          // (function, module)
  PathTree stacks_{texts_};  // Its labels are FrameIds, so it is shown only relabelled.
  KeyIndex measure_index_;
  std::vector<Measure> measures_;
  KeyIndex events_;  // (measure, full name)
  std::optional<EventId> preferred_;
  ArgStore args_;
  bool has_times_ = false;
  bool has_threads_ = false;

  CellColumn thread_ids_;
  CellColumn event_ids_;
  CellColumn stack_ids_;
  CellColumn times_;
  CellColumn cpus_;
  CellColumn arg_lists_;
  StringPool source_lines_;
  CellColumn sources_;
  NumberColumn weights_;
};

}  // namespace tracepivot
