// Opens files from memory, and runs a session's tasks to their end.

#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "core/engine/exporter.h"
#include "plugins/built_in_plugins.h"
#include "tests/support/compression.h"
#include "tests/support/imported.h"
#include "tests/support/session_with_view.h"

namespace tracepivot::test {

inline LoaderSettings NativeSettings() {
  return {BuiltInPlugins(), {}, InflateWithZlib, OpenNativeZstd};
}

inline Result<std::shared_ptr<DataSet>> Open(const std::vector<TestFile>& files,
                                             LoaderSettings settings = NativeSettings()) {
  auto data = std::make_shared<DataSet>(std::move(settings));
  for (const TestFile& file : files) {
    data->loader().BeginFile(file.name);
    data->loader().Feed(file.bytes);
    data->loader().EndFile();
  }
  TP_RETURN_IF_ERROR(data->Finish());
  return data;
}

// tests/faults replaces it with one that gives up midway.
inline Status (*finish_job)(Job&) = [](Job& job) { return job.Finish(); };

template <typename T>
Result<T> Await(const TaskPtr<T>& task) {
  TP_RETURN_IF_ERROR(finish_job(*task));
  return std::move(task->value());
}

inline Result<std::string> Export(std::shared_ptr<FlatResult> result, TextFormat format) {
  Exporter exporter(std::move(result), format, {});
  for (std::string text;;) {
    TP_ASSIGN_OR_RETURN(const std::string piece, exporter.Next());
    if (piece.empty()) return text;
    text += piece;
  }
}

}  // namespace tracepivot::test
