// Everything that decides what a table shows. It holds names and values, never codes or row
// numbers, so it can be stored and applied to another file. Presets are views too.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/table/aggregation.h"
#include "core/table/projection.h"

namespace tracepivot {

enum class Comparison : uint8_t { kNone, kBefore, kAfter, kChange, kChangePercent };

// A formula with its settings. Group keys, columns and sorts each use some of them.
struct Field {
  Field() = default;
  // NOLINTBEGIN(google-explicit-constructor): presets list their formulas as plain strings.
  Field(std::string text) : formula(std::move(text)) {}
  Field(const char* text) : formula(text) {}
  // NOLINTEND(google-explicit-constructor)

  std::string formula;
  std::string variant;
  Aggregation aggregation = Aggregation::kDefault;
  Comparison compare = Comparison::kNone;

  // For columns.
  std::string label;
  std::string unit;
  std::optional<double> width;
  bool hidden = false;
  std::optional<bool> bar;

  // For sorts.
  bool descending = false;
  bool absolute = false;

  bool operator==(const Field&) const = default;
};

Field Labelled(Field field, std::string label);
Field Aggregated(Field field, Aggregation aggregation);
Field Descending(Field field);

// A column of the user's own, or one of its variants.
struct Definition {
  std::string name;
  std::string label;
  std::string formula;
  std::vector<Definition> toggles;
  // With a label the modes are behind a toggle that ends the chain. Without, they are the root's.
  std::optional<std::string> modes_label;
  std::vector<Definition> modes;
  std::string default_mode;
};

// The raw key values, as text, that lead from the total to a group.
using KeyPath = std::vector<std::optional<std::string>>;

struct Expansion {
  uint32_t depth = 1;  // Groups fewer than this many steps below the total are open.
  std::vector<KeyPath> open;
  std::vector<KeyPath> closed;

  bool operator==(const Expansion&) const = default;
};

// Re-roots the first hierarchical group key at a frame.
struct Focus {
  std::string frame;
  bool callers = false;

  bool operator==(const Focus&) const = default;
};

struct ChartSettings {
  std::string kind;  // "timeline", "lanes", "flame", "none" or empty.
  std::optional<Field> value;
  std::optional<Field> color;
};

struct View {
  std::string table;
  std::vector<Definition> definitions;
  std::vector<Field> groups;
  std::vector<Field> columns;
  std::string filter;
  std::string having;
  std::vector<Field> sort;
  std::optional<TimeRange> range;
  std::optional<TimeRange> baseline_range;
  std::optional<Focus> focus;
  Expansion expansion;
  ChartSettings chart;
};

struct Preset {
  std::string name;
  std::string description;
  View view;  // Its `table` is filled in when it is added.
  // The highest of all tables that have rows is what a drop opens. 0 is for plain listings, 50 for
  // a table's main answer, and 100 for one that fits a particular producer.
  int priority = 0;
};

}  // namespace tracepivot
