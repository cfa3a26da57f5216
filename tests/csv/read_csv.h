#pragma once

#include "tests/support/imported_rows.h"

namespace tracepivot::csv {
Plugin MakePlugin();
}

namespace tracepivot::test {

inline Imported ReadCsv(std::string text, ImportOptions options = {}) {
  return {csv::MakePlugin(), std::move(text), {.options = std::move(options)}};
}

inline Imported ReadCsvFiles(const std::vector<std::string>& texts) {
  std::vector<TestFile> files;
  for (const std::string& text : texts) files.push_back({Concat(files.size(), ".csv"), text});
  return {{csv::MakePlugin()}, files};
}

}  // namespace tracepivot::test
