// The free-form values of events. They are stored as short lists, and each key becomes a column
// `args.KEY` whose type is the narrowest that holds all its values: boolean, integer, real or text.

#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/ingest/diagnostics.h"
#include "core/storage/cell_column.h"
#include "core/table/plugin_table_builder.h"

namespace tracepivot {

using ArgKey = uint32_t;

enum class ArgType : uint8_t { kBoolean, kInteger, kReal, kText };

struct Arg {
  ArgKey key = 0;
  ArgType type = ArgType::kInteger;
  Cell value;  // For text, ask the list.
};

// The args of one event while it is being read. Reuse one list, so that it stops allocating.
// A null (NaN too) is left out, and of two values of one key the later wins.
class ArgList {
 public:
  void AddBoolean(ArgKey key, bool value) { Add(key, ArgType::kBoolean, Cell::Boolean(value)); }
  void AddInteger(ArgKey key, int64_t value) {
    if (value == Cell::kNullBits) return AddReal(key, static_cast<double>(value));
    Add(key, ArgType::kInteger, Cell::Integer(value));
  }
  void AddReal(ArgKey key, double value) { Add(key, ArgType::kReal, Cell::Real(value)); }
  // Copies the text, which must be valid UTF-8.
  void AddText(ArgKey key, std::string_view text) {
    const int64_t place =
        KeyIndex::Pair(static_cast<uint32_t>(texts_.size()), static_cast<uint32_t>(text.size()));
    texts_.append(text.data(), text.size());
    Add(key, ArgType::kText, Cell::Integer(place));
  }
  void Clear() {
    args_.clear();
    texts_.clear();
  }

  [[nodiscard]] std::span<const Arg> items() const { return args_; }
  [[nodiscard]] std::string_view text(const Arg& arg) const {
    return {texts_.data() + (arg.value.integer() >> 32), arg.value.code()};
  }

 private:
  void Add(ArgKey key, ArgType type, Cell value) {
    if (value.is_null()) return;
    // Filled in place: copying a structure that was just written stalls the processor.
    Arg& arg = args_.emplace_back();
    arg.key = key;
    arg.type = type;
    arg.value = value;
  }

  std::vector<Arg> args_;
  std::string texts_;
};

class ArgStore {
 public:
  static constexpr size_t kMaxColumns = 10'000;

  // `name` is a whole path, such as "data.frame". A key is no column until a value of it is stored.
  ArgKey Key(std::string_view name) { return key_names_.Intern(name); }
  [[nodiscard]] std::string_view name(ArgKey key) const { return key_names_[key]; }

  // The rest is for the builders of tables.

  // The cell that stands for the stored list, or null if there is nothing to store.
  Cell Store(const ArgList* list, Diagnostics& diagnostics, uint64_t offset) {
    if (list == nullptr || list->items().empty()) return Cell::Null();
    return StoreItems(*list, diagnostics, offset);
  }
  Cell Merge(Cell earlier, Cell later);
  // `lists` has such a cell for each row.
  void AddColumns(PluginTableBuilder& table, const CellColumn& lists);

 private:
  class Values;

  struct Column {
    ArgKey key = 0;
    uint8_t types = 0;  // A bit for each ArgType that it holds.
    StringPool texts;
  };
  // A text of a column that has many. Looking several up together hides their cache misses.
  struct Waiting {
    uint32_t column = 0;
    RowId entry = 0;
    size_t offset = 0;  // In `waiting_texts_`.
    size_t size = 0;
  };

  Cell StoreItems(const ArgList& list, Diagnostics& diagnostics, uint64_t offset);
  RowId BeginList();
  void AppendText(uint32_t column, std::string_view text);
  void InternWaiting();

  StringPool key_names_;
  std::vector<uint32_t> column_of_key_;
  std::vector<Column> columns_;
  // One entry for each value. A list is a run of entries, and is named by its last.
  CellColumn tags_;
  CellColumn values_;
  std::vector<Waiting> waiting_;  // Their values are null until then.
  std::string waiting_texts_;
};

}  // namespace tracepivot
