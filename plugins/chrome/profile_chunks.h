// The V8 CPU profiles inside a trace: a `Profile` event and its `ProfileChunk`s, which belong
// together by process and id, or one `CpuProfile` event that holds it all.

#pragma once

#include <cstdint>
#include <deque>

#include "core/trace/v8_profile.h"
#include "plugins/chrome/event_parser.h"

namespace tracepivot::chrome {

class ProfileChunks {
 public:
  // Each profile costs some kilobytes, however empty it is.
  static constexpr size_t kMaxProfiles = 10'000;

  ProfileChunks(Workspace& workspace, SourceFile& file) : workspace_(workspace), file_(file) {}

  static bool IsProfileEvent(const Event& event);

  // `json` has just read the event.
  void Add(const Event& event, ThreadId thread, JsonReader& json, uint64_t offset);
  void Finish();

 private:
  struct Profile {
    V8Profile data;
    ThreadId thread = 0;
  };

  void ReadParts(V8Profile& profile, JsonReader& json, JsonKey parent, int depth);

  Workspace& workspace_;
  SourceFile& file_;
  JsonKeys keys_;
  StringPool ids_;  // A code is an index in `profiles_`.
  std::deque<Profile> profiles_;
};

}  // namespace tracepivot::chrome
