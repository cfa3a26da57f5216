// Imports files from memory and reads the tables back as text, for the tests of plugins.

#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/ingest/loader.h"

namespace tracepivot::test {

struct TestFile {
  std::string name;
  std::string bytes;
};

struct ImportSettings {
  size_t chunk_size = size_t{1} << 20;
  ImportOptions options;
  std::optional<TimeRange> range;
};

// The path is relative to the repository's root.
std::string ReadFile(const std::string& path);

Result<std::string> InflateWithZlib(std::string_view compressed, size_t max_bytes);

class Imported {
 public:
  Imported(std::vector<Plugin> plugins, const std::vector<TestFile>& files,
           const ImportSettings& settings = {});
  Imported(const Plugin& plugin, std::string bytes, const ImportSettings& settings = {});

  // Null if there is none.
  [[nodiscard]] const Table* table(std::string_view id) const;
  [[nodiscard]] const std::vector<Table>& tables() const { return tables_; }
  [[nodiscard]] const SourceFile& file(FileId id = 0) const { return workspace_->file(id); }

  // Each row as its raw values joined by '|': "main;f|1000|null". A column may be "process@pid".
  [[nodiscard]] std::vector<std::string> Rows(std::string_view table_id,
                                              const std::vector<std::string>& columns) const;
  // "kind x count" for each diagnostic.
  [[nodiscard]] std::vector<std::string> Diagnostics() const;
  // Every cell of every column and variant of every table.
  [[nodiscard]] std::string Dump() const;

 private:
  std::unique_ptr<Workspace> workspace_ = std::make_unique<Workspace>();
  std::vector<Table> tables_;
  ReadContext context_;
};

}  // namespace tracepivot::test
