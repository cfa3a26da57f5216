#include "plugins/perfetto/legacy_events.h"

#include <string>

#include "core/scan/json_stream.h"
#include "core/trace/appending.h"

namespace tracepivot::perfetto {
namespace {

constexpr std::string_view kAsyncPhases = "benSFTp";

// Hands a JSON text that is whole to `read`.
template <typename Read>
class JsonText final : public JsonHandler {
 public:
  explicit JsonText(Read read) : read_(read) {}

  bool ReadRecord(JsonReader& json) override {
    const char* const start = json.position();
    json.Skip();
    if (json.ok()) json.ReadAgain(start, [&] { read_(json); });
    return true;
  }

 private:
  Read read_;
};

}  // namespace

LegacyEvents::LegacyEvents(ImportContext& context, TraceOutput& output, Tasks& tasks)
    : output_(output),
      tasks_(tasks),
      flows_(context.workspace().Source<Flows>()),
      profiles_(context.workspace(), context.file()) {}

bool LegacyEvents::ApplyIds(TrackEvent& event) {
  SliceEvent& slice = event.slice;
  const Threads& threads = output_.threads;
  const ProcessId process =
      event.legacy.pid ? output_.Process(*event.legacy.pid) : threads.process(slice.thread);
  if (event.legacy.tid && *event.legacy.tid != -1) {
    slice.thread = output_.Thread(process, *event.legacy.tid);
  } else if (event.legacy.pid) {
    slice.thread = output_.threads.WholeProcess(process);
  }
  if (!kAsyncPhases.contains(event.phase) || (slice.track && event.legacy.id.empty())) {
    return false;
  }
  slice.track =
      output_.slices.Track(event.legacy.is_id_local ? process : threads.process(output_.whole_file),
                           Concat(slice.category.value_or(~Code{0}), event.legacy.id));
  return true;
}

void LegacyEvents::AddFlow(const TrackEvent& event) {
  const SliceEvent& slice = event.slice;
  const Threads& threads = output_.threads;
  if (!AdmitTime(threads.file(slice.thread), slice.time, slice.offset)) return;
  const bool binds_to_next = event.phase == 'f' && !event.legacy.binds_to_enclosing;
  flows_.Add({threads.process(event.legacy.is_id_local ? slice.thread : output_.whole_file),
              flows_.Kind(Concat("in ", slice.category.value_or(~Code{0}))), event.legacy.id},
             {.time = slice.time,
              .place = slice.thread,
              .binding = binds_to_next ? Flows::Binding::kNext : Flows::Binding::kEnclosing,
              .is_cause = event.phase != 'f',
              .is_effect = event.phase != 's'});
}

void LegacyEvents::AddProfilePart(const TrackEvent& event) {
  const SliceEvent& slice = event.slice;
  SourceFile& file = output_.threads.file(slice.thread);
  if (!AdmitTime(file, slice.time, slice.offset)) return;
  JsonText text([&](JsonReader& json) {
    profiles_.Add({*ProfileRoleOf(event, output_.slices), event.legacy.id, slice.thread, slice.time,
                   slice.offset},
                  json);
  });
  Diagnostics problems;  // Their offsets would be those of the text.
  JsonStream stream(JsonLayout::kSequence, text, problems);
  if (stream.Feed(event.legacy.profile_json)) stream.Finish();
  for (const Diagnostic& problem : problems.list()) {
    file.diagnostics.Count({problem.kind, problem.message, problem.severity}, slice.offset);
  }
}

void LegacyEvents::AddCounters(const TrackEvent& event) {
  const SliceEvent& slice = event.slice;
  const ThreadId owner = output_.threads.WholeProcess(output_.threads.process(slice.thread));
  for (const Arg& arg : slice.args->items()) {
    if (arg.type == ArgType::kText) continue;
    const std::string_view name = slice.name ? output_.slices.NameText(*slice.name) : "";
    const std::string_view key = output_.slices.args().name(arg.key);
    const std::string with_id =
        event.legacy.id.empty() ? "" : Concat(name, '[', event.legacy.id, "].", key);
    output_.AddCounter({.owner = owner,
                        .name = Concat(name, '.', key),
                        .key = event.legacy.id,
                        .distinct_name = with_id},
                       slice.time, {arg.value, arg.type == ArgType::kReal});
  }
}

void LegacyEvents::ReadMetadata(const SliceEvent& event) {
  if (!event.name || event.args->items().empty()) return;
  const Arg& arg = event.args->items().front();
  if (arg.type != ArgType::kText) return;
  const std::string_view kind = output_.slices.NameText(*event.name);
  const std::string_view text = event.args->text(arg);
  Threads& threads = output_.threads;
  if (threads.process(event.thread) == threads.process(output_.whole_file)) return;
  if (kind == "thread_name" && threads.tid(event.thread)) {
    tasks_.NameThread(event.thread, text, NameSource::kDescriptor);
  }
  if (kind == "process_name") tasks_.NameProcess(threads.process(event.thread), text);
  if (kind == "process_labels") threads.LabelProcess(threads.process(event.thread), text);
}

}  // namespace tracepivot::perfetto
