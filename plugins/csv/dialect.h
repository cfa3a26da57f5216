// Works out from the start of a file how its table is laid out.

#pragma once

#include <cstdint>
#include <optional>

#include "core/ingest/plugin.h"

namespace tracepivot::csv {

// What the user said, if anything.
struct DialectChoices {
  std::optional<char> separator;
  std::optional<bool> has_header;
};

struct Dialect {
  char separator = ',';
  uint64_t table_offset = 0;  // Of the header or the first row. Titles and comments come before.
  bool has_header = true;
  bool has_row_names = false;            // The header lacks a name for the first column.
  std::optional<uint64_t> units_offset;  // Of a row of units beneath the header.
  size_t width = 0;                      // The usual number of fields.
  bool looks_like_table = false;         // As opposed to prose or code.
};

Dialect DetectDialect(Prefix prefix, const DialectChoices& choices);

}  // namespace tracepivot::csv
