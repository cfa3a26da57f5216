// Runs each fuzz target on its seeds and on every input that ever failed it.

#include <gtest/gtest.h>

#include <filesystem>

#include "fuzz/targets.h"
#include "tests/support/imported.h"

namespace tracepivot::fuzz {
namespace {

TEST(FuzzReplayTest, EveryTargetPassesItsSeedsAndFindings) {
  for (const Target& target : Targets()) {
    int inputs = 0;
    for (const std::string& folder : target.folders) {
      std::error_code missing;
      for (const auto& entry : std::filesystem::directory_iterator(folder, missing)) {
        if (!entry.is_regular_file()) continue;
        target.run(test::ReadFile(entry.path()));
        ++inputs;
      }
    }
    EXPECT_GT(inputs, 0) << target.name << " has no seeds";
  }
}

}  // namespace
}  // namespace tracepivot::fuzz
