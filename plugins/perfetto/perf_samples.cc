#include "plugins/perfetto/perf_samples.h"

#include <array>
#include <string>

#include "plugins/perfetto/fields.h"

namespace tracepivot::perfetto {
namespace {

// By value of PerfEvents.Counter, as perf spells them. The default is the CPU's clock.
constexpr auto kCounterNames = std::to_array<std::string_view>({"cpu-clock",
                                                                "cpu-clock",
                                                                "page-faults",
                                                                "task-clock",
                                                                "context-switches",
                                                                "cpu-migrations",
                                                                "minor-faults",
                                                                "major-faults",
                                                                "alignment-faults",
                                                                "emulation-faults",
                                                                "cycles",
                                                                "instructions",
                                                                "cache-references",
                                                                "cache-misses",
                                                                "branches",
                                                                "branch-misses",
                                                                "bus-cycles",
                                                                "stalled-cycles-frontend",
                                                                "stalled-cycles-backend",
                                                                "ref-cycles",
                                                                "dummy"});

constexpr DiagnosticKind kLostSamples{"lost_samples",
                                      "The kernel's buffer overflowed, so samples are missing."};
constexpr DiagnosticKind kSkippedSamples{
    "skipped_samples",
    "The profiler did not record the stacks of these samples. They are left out.", Severity::kNote};
constexpr DiagnosticKind kPartialStacks{
    "partial_stacks", "The profiler could not follow these stacks to their outermost callers.",
    Severity::kNote};

std::string ModuleOf(uint64_t mapping_id, IncrementalState& state, TraceOutput& output) {
  std::string path;
  for (const ProtoField& field :
       output.InternedMessage(state, interned::kMapping, mapping_id).fields()) {
    if (field.number != mapping::kPathId) continue;
    field.ForEachVarint([&](uint64_t id) {
      const auto part = output.InternedText(state, interned::kMappingPath, id).value_or("");
      // Paths come split at their slashes. "[vdso]" and the like are no paths.
      if (!part.empty() && !part.starts_with('/') && !part.starts_with('[')) path += '/';
      path += part;
    });
  }
  return path;
}

FrameId FrameOf(uint64_t id, IncrementalState& state, TraceOutput& output) {
  Interned* entry = state.Find(interned::kFrame, id);
  if (entry == nullptr) return output.samples.Frame(kUnknownName);
  if (!entry->resolved) {
    const ProtoMessage place(output.input.AsMessage(entry->message));
    const std::string module = ModuleOf(place[frame::kMappingId].value, state, output);
    const std::string_view name =
        output.InternedText(state, interned::kFunctionName, place[frame::kFunctionId].value)
            .value_or("");
    entry->resolved = output.samples.Frame(name.empty() ? kUnknownName : name, module);
  }
  return *entry->resolved;
}

std::optional<StackId> StackOf(uint64_t id, IncrementalState& state, TraceOutput& output) {
  Interned* entry = state.Find(interned::kCallstack, id);
  if (entry == nullptr) return std::nullopt;
  if (entry->resolved) return entry->resolved;
  StackId stack = kEmptyStack;
  for (const ProtoField& field : output.input.AsMessage(entry->message).fields()) {
    if (field.number != callstack::kFrameId) continue;
    field.ForEachVarint([&](uint64_t frame_id) {
      stack = output.samples.Push(stack, FrameOf(frame_id, state, output));
    });
  }
  return entry->resolved = stack;
}

void SetEventAndWeight(const IncrementalState& state, TraceOutput& output, Sample& sample) {
  const ProtoMessage<timebase::kName> base(output.input.AsMessage(state.timebase));
  const std::string_view counter = base[timebase::kTracepoint] || base[timebase::kRawEvent]
                                       ? ""
                                       : EnumName(kCounterNames, base[timebase::kCounter].value);
  std::string_view name = base[timebase::kName].bytes;
  if (name.empty()) name = ProtoMessage(base[timebase::kTracepoint])[tracepoint::kName].bytes;
  if (name.empty()) name = counter.empty() ? "samples" : counter;

  const int64_t period = base[timebase::kPeriod].int64();
  const bool is_time = period > 0 && counter.ends_with("-clock");
  sample.event = output.samples.Event(output.input.Text(name),
                                      is_time ? WeightUnit::kNanoseconds : WeightUnit::kCount);
  if (period > 0) sample.weight = period;
}

}  // namespace

void ReadPerfSample(const ProtoField& message, IncrementalState& state, int64_t time,
                    TraceOutput& output) {
  const ProtoMessage<perf_sample::kSkipReason> taken(message);
  ProtoImporter& input = output.input;
  input.Count(kLostSamples, taken[perf_sample::kRecordsLost].uint32());
  if (taken[perf_sample::kSkipReason]) return input.Count(kSkippedSamples);
  if (!taken[perf_sample::kTid]) return;  // News from the profiler, and no sample.

  Sample sample{.time = time, .cpu = taken[perf_sample::kCpu].uint32(), .offset = input.offset()};
  if (const ProtoField& id = taken[perf_sample::kCallstackId]) {
    const std::optional<StackId> stack = StackOf(id.value, state, output);
    if (!stack) return input.Count(kLostState);
    sample.stack = *stack;
  }
  if (taken[perf_sample::kUnwindError]) input.Count(kPartialStacks);
  sample.thread = output.Thread(output.Process(taken[perf_sample::kPid].int32()),
                                taken[perf_sample::kTid].int32());
  SetEventAndWeight(state, output, sample);
  output.samples.Add(sample);
}

}  // namespace tracepivot::perfetto
