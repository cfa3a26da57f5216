#include "plugins/chrome/profile_chunks.h"

namespace tracepivot::chrome {
namespace {

constexpr DiagnosticKind kTooManyProfiles{
    "too_many_profiles", "CPU profiles past the limit of 10,000 in one file were skipped."};

// The parts lie in args.data and args.data.cpuProfile.
constexpr int kDeepestPart = 2;

}  // namespace

bool ProfileChunks::IsProfileEvent(const Event& event) {
  if (event.args_position == nullptr) return false;
  if (event.phase == 'P') return event.name == "Profile" || event.name == "ProfileChunk";
  return event.name == "CpuProfile";
}

void ProfileChunks::Add(const Event& event, ThreadId thread, JsonReader& json, uint64_t offset) {
  const ProcessId process = workspace_.Source<Threads>().process(thread);
  const std::string id = event.phase == 'P' ? Concat(process, ' ', event.ids.id) : Concat(offset);
  if (profiles_.size() == kMaxProfiles && !ids_.Find(id)) {
    return file_.diagnostics.Count(kTooManyProfiles, offset);
  }
  const Code index = ids_.Intern(id);
  if (index == profiles_.size()) profiles_.push_back({{workspace_, file_, offset}, thread});
  Profile& profile = profiles_[index];
  // Chunks come from the profiler's own thread.
  if (event.name == "Profile") profile.thread = thread;
  profile.data.BeginChunk(*event.time);
  json.ReadAgain(event.args_position, [&] { ReadParts(profile.data, json, JsonKeys::kRoot, 0); });
}

void ProfileChunks::ReadParts(V8Profile& profile, JsonReader& json, JsonKey parent, int depth) {
  json.ReadObject(keys_, parent, [&](JsonKey key) {
    const std::optional<V8Profile::Part> part = V8Profile::PartOf(keys_.name(key));
    if (part == V8Profile::Part::kHead) return json.Skip();
    if (part && V8Profile::IsList(*part)) return json.ReadArray([&] { profile.Read(*part, json); });
    if (part) return profile.Read(*part, json);
    if (depth < kDeepestPart) return ReadParts(profile, json, key, depth + 1);
    json.Skip();
  });
}

void ProfileChunks::Finish() {
  for (; !profiles_.empty(); profiles_.pop_front()) {
    profiles_.front().data.AddSamples(profiles_.front().thread);
  }
}

}  // namespace tracepivot::chrome
