// What the importers of one data set share: its files, and the sources of its tables.

#pragma once

#include <concepts>
#include <memory>
#include <string_view>
#include <vector>

#include "core/ingest/table_source.h"
#include "core/table/table.h"

namespace tracepivot {

class Workspace {
 public:
  // The data set's one `Source`, made on first use.
  template <std::derived_from<TableSource> Type>
  Type& Source() {
    static char key = 0;  // Its address stands for the type.
    TableSource* found = FindSource(&key);
    if (found == nullptr) found = &AddSource(std::make_unique<Type>(*this), &key);
    return static_cast<Type&>(*found);
  }

  // Adds a source that is not shared by type.
  TableSource& AddSource(std::unique_ptr<TableSource> source, const void* key = nullptr);

  [[nodiscard]] FileId file_count() const { return static_cast<FileId>(files_.size()); }
  [[nodiscard]] SourceFile& file(FileId id) const { return *files_[id]; }

  // The rest is for the runtime.

  SourceFile& AddFile(std::string_view name);
  void FinishFile(SourceFile& file);
  // Aligns the files' clocks and declares the tables, the last of which is `diagnostics`. They
  // point into this workspace.
  std::vector<Table> BuildTables();

 private:
  struct KeyedSource {
    const void* key;
    std::unique_ptr<TableSource> source;
  };

  TableSource* FindSource(const void* key) const;
  void AlignClocks();

  std::vector<std::unique_ptr<SourceFile>> files_;
  StringPool file_names_;
  std::vector<KeyedSource> sources_;
};

}  // namespace tracepivot
