// What queries return, as plain data. web/src/protocol/results.ts documents each field.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/table/view.h"

namespace tracepivot {

struct FieldInfo {
  uint32_t index = 0;
  std::string name;
  std::string label;
  std::string detail;
  std::string description;
  ValueType type;
  std::optional<std::string> column;
  std::optional<std::string> variant;
  std::optional<Aggregation> aggregation;
  std::vector<Aggregation> aggregations;
  std::vector<std::string> units;
  bool composed = false;
  std::optional<uint32_t> sort_index;
};

namespace line_flag {
inline constexpr uint8_t kExpandable = 1;
inline constexpr uint8_t kExpanded = 2;
inline constexpr uint8_t kRow = 4;
inline constexpr uint8_t kAdded = 8;
inline constexpr uint8_t kRemoved = 16;
inline constexpr uint8_t kNullKey = 32;
}  // namespace line_flag

struct PageColumn {
  std::vector<std::string> text;
  std::vector<double> values;
};

struct Page {
  uint32_t first = 0;
  uint32_t count = 0;
  std::vector<uint32_t> depths;
  std::vector<uint8_t> flags;
  std::vector<int32_t> key_indexes;
  std::vector<uint32_t> ranks;
  std::vector<uint32_t> sibling_counts;
  std::vector<std::string> labels;
  std::vector<PageColumn> columns;
};

struct Explanation {
  struct Input {
    std::string formula;
    std::string text;
    double value = 0;
  };

  std::string text;
  std::string formula;
  std::string substituted;
  std::vector<Input> inputs;
  uint32_t row_count = 0;
};

struct RowDetail {
  std::string column;
  std::string label;
  std::string text;
  std::vector<std::string> frames;
};

struct Match {
  KeyPath path;
  std::optional<uint32_t> line;
};

struct SeriesRequest {
  uint32_t buckets = 0;
  uint32_t top = 0;
  std::optional<TimeRange> window;
  std::optional<KeyPath> highlight;
};

struct Series {
  std::string label;
  KeyPath path;
  std::vector<double> values;
};

struct SeriesResult {
  std::string label;
  ValueType type;
  bool stacked = false;
  std::vector<int64_t> edges;
  std::vector<Series> groups;
  Series total;
  std::optional<Series> highlight;
};

struct LanesRequest {
  std::optional<TimeRange> window;
  uint32_t pixels = 0;
  std::optional<KeyPath> highlight;
};

struct LanesResult {
  struct Lane {
    std::string label;
    uint32_t depth_count = 0;
  };

  std::vector<Lane> lanes;
  uint32_t omitted_lanes = 0;
  std::vector<uint32_t> lane_indexes;
  std::vector<uint32_t> depths;
  std::vector<double> lefts;
  std::vector<double> rights;
  std::vector<uint32_t> rows;
  std::vector<uint32_t> row_counts;
  std::vector<int32_t> ranks;
  std::vector<uint8_t> highlighted;
  std::vector<std::string> labels;
};

struct FlameRequest {
  KeyPath root;
  double min_share = 0;
};

struct FlameResult {
  std::string value_label;
  std::optional<std::string> color_label;
  std::optional<ValueType> color_type;
  std::vector<int32_t> parents;
  std::vector<uint32_t> depths;
  std::vector<double> lefts;
  std::vector<double> widths;
  std::vector<std::string> labels;
  KeyPath keys;
  std::vector<uint8_t> is_frame;
  PageColumn values;
  std::optional<PageColumn> colors;
};

enum class FormulaUse : uint8_t { kColumn, kGroup, kFilter, kHaving };

struct FormulaPreview {
  struct Line {
    std::string label;
    std::string text;
  };

  ValueType type;
  std::vector<Line> lines;
};

// Exact values of one column, for a run of lines.
struct ColumnData {
  enum Tag : uint8_t { kNull, kInteger, kReal, kBoolean, kText };

  ValueType type;
  std::vector<uint8_t> tags;
  // An int64, the bits of a double, 0 or 1, or an index into `texts`. A path is text: "a;b;c".
  std::vector<int64_t> bits;
  std::vector<std::string> texts;
};

}  // namespace tracepivot
