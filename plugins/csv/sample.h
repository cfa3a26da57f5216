// The first records of a file as one separator splits them, to judge its dialect by.

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/ingest/plugin.h"
#include "core/rows/evidence.h"

namespace tracepivot::csv {

struct SampleRecord {
  std::vector<std::string> fields;
  std::vector<rows::Evidence> evidence;
  uint64_t offset = 0;
  bool is_comment = false;
  bool has_stray_quote = false;
  bool starts_with_quote = false;
  bool has_spaced_separator = false;  // As prose has: "Report, March".
  bool follows_blank = false;
  size_t filled = 0;
  size_t words = 0;
  size_t typed = 0;  // Numbers, dates and booleans.

  [[nodiscard]] bool IsTyped(size_t field) const {
    return field < evidence.size() && (evidence[field] & rows::kAnyValue) != 0;
  }
  [[nodiscard]] bool IsWord(size_t field) const {
    return field < evidence.size() && (evidence[field] & rows::kWord) != 0;
  }
};

struct Sample {
  static Sample Take(Prefix prefix, char separator);

  char separator = ',';
  std::vector<SampleRecord> records;  // Without blank ones.
  size_t width = 0;                   // The usual number of fields.
  size_t filled_width = 0;            // The most that any record fills, up to `width`.
  double agreement = 0;               // The share of records that have the usual width.
  double typed_share = 0;
};

}  // namespace tracepivot::csv
