#include "core/trace/samples.h"

#include <algorithm>
#include <utility>

#include "core/trace/appending.h"

namespace tracepivot {
namespace {

uint32_t MeasureOf(int64_t event) { return static_cast<uint32_t>(event >> 32); }

}  // namespace

Samples::Samples(Workspace& workspace)
    : workspace_(workspace), threads_(workspace.Source<Threads>()) {}

EventId Samples::Event(std::string_view name, WeightUnit unit, std::string_view full_name) {
  const Code code = texts_.Intern(name);
  const uint32_t measure = FindOrAppend(
      measure_index_, KeyIndex::Pair(code, std::to_underlying(unit)), measures_, {code, unit});
  return events_.Insert(
      KeyIndex::Pair(measure, full_name.empty() ? code : texts_.Intern(full_name)));
}

FrameId Samples::Frame(std::string_view function, std::string_view module) {
  const Code function_code = texts_.Intern(function);
  return frames_.Insert(KeyIndex::Pair(function_code, texts_.Intern(module)));
}

std::optional<Code> Samples::SourceLine(std::string_view file, int64_t line) {
  if (file.empty() || line <= 0) return std::nullopt;
  return source_lines_.Intern(Concat(file, ':', line));
}

void Samples::Add(const Sample& sample) {
  SourceFile& file = threads_.file(sample.thread);
  if (sample.time && !AdmitTime(file, *sample.time, sample.offset)) return;
  thread_ids_.Append(sample.thread);
  event_ids_.Append(sample.event);
  stack_ids_.Append(sample.stack);
  // Most formats lack some of these, and a stretch of nulls costs next to nothing if it comes at
  // once.
  const auto append = [row = weights_.cells().size()](CellColumn& column, Cell cell) {
    if (cell.is_null()) return;
    if (column.size() != row) column.Resize(row);
    column.Append(cell);
  };
  append(times_, CellOf(sample.time));
  append(cpus_, CellOf(sample.cpu));
  append(arg_lists_, args_.Store(sample.args, file.diagnostics, sample.offset));
  append(sources_, CellOf(sample.source));
  weights_.Append(sample.weight);
  measures_[MeasureOf(events_[sample.event])].has_samples = true;
  has_times_ |= sample.time.has_value();
  has_threads_ |= threads_.tid(sample.thread).has_value();
}

void Samples::AddAll(const TimedSamples& samples) {
  FileClock& clock = threads_.file(samples.thread).clock;
  clock.Observe(samples.times.front().integer());
  clock.Observe(samples.times.back().integer());
  measures_[MeasureOf(events_[samples.event])].has_samples = true;
  has_times_ = true;
  has_threads_ |= threads_.tid(samples.thread).has_value();

  const auto append = [row = weights_.cells().size()](CellColumn& column,
                                                      std::span<const Cell> cells) {
    if (cells.empty()) return;
    if (column.size() != row) column.Resize(row);
    column.AppendAll(cells);
  };
  std::vector<Cell> same(samples.times.size(), Cell::Integer(samples.thread));
  append(thread_ids_, same);
  std::ranges::fill(same, Cell::Integer(samples.event));
  append(event_ids_, same);
  append(stack_ids_, samples.stacks);
  append(times_, samples.times);
  append(sources_, samples.sources);
  if (!weights_.is_real()) return weights_.cells().AppendAll(samples.weights);
  for (const Cell weight : samples.weights) weights_.Append(Number(weight, false));
}

void Samples::FinishFile(SourceFile& /*file*/) {
  for (CellColumn* column :
       {&thread_ids_, &event_ids_, &stack_ids_, &times_, &cpus_, &arg_lists_, &sources_}) {
    column->Resize(weights_.cells().size());
  }
}

}  // namespace tracepivot
