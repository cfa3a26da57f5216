// What clang's -ftime-trace adds to the format: includes, template instantiations and summaries.

#pragma once

#include <cstdint>
#include <vector>

#include "core/base/hash_map.h"
#include "core/trace/slices.h"

namespace tracepivot::chrome {

// From clang 19 an include is an async pair with id 0. Clang writes a pair's halves together, so
// the order in the file pairs them, where their times would not. They become sync slices.
class IncludePairs {
 public:
  explicit IncludePairs(Slices& slices) : slices_(slices) {}

  void Begin(const SliceEvent& event);
  void End(const SliceEvent& event);
  void Finish();

 private:
  struct OpenInclude {
    SliceEvent event;
    ArgList args;
  };

  Slices& slices_;
  HashMap<ThreadId, std::vector<OpenInclude>> open_;
};

// Adds the columns `header` and `template`, and presets. It exists if any file is from clang.
class Clang final : public TableSource {
 public:
  explicit Clang(Workspace& workspace);

  // Without includes, the presets for headers and templates are not what a drop opens.
  void NoteInclude() { has_includes_ = true; }

  void ExtendTables(TableCatalog& catalog) override;

 private:
  bool has_includes_ = false;
};

// For clang and the other LLVM tools, whose `Total ...` slices repeat the time of the rest.
void LeaveOutSummaries(Slices& slices);

}  // namespace tracepivot::chrome
