#pragma once

#include <gmock/gmock.h>

#include <string>

#include "tests/support/imported.h"

namespace tracepivot::chrome {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

Plugin MakePlugin();

// Imports the text, and checks that small chunks give the same.
inline test::Imported Import(const std::string& json) {
  test::Imported whole(MakePlugin(), json);
  EXPECT_EQ(test::Imported(MakePlugin(), json, {.chunk_size = 3}).Dump(), whole.Dump());
  return whole;
}

inline std::vector<std::string> PresetNames(const test::Imported& trace) {
  std::vector<std::string> names;
  for (const Preset& preset : trace.table("slices")->presets()) names.push_back(preset.name);
  return names;
}

}  // namespace tracepivot::chrome
