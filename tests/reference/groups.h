// The tree of groups. Each group holds a list of its rows, on each side of a comparison.

#pragma once

#include <array>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "tests/reference/regions.h"

namespace tracepivot::reference {

struct Divisions;

struct Side {
  const Trace* trace = nullptr;
  Range range;
  const std::vector<Region>* regions = nullptr;
  std::string_view on;
  const Divisions* divisions = nullptr;
  // If it is set, self() has only the rows for which it is true.
  std::function<bool(const Row&)> can_be_self;
};

using RowFunction = std::function<Value(const Row&, const Side&)>;

// "f7<int>", "f7" and "f#".
enum class FrameNames : uint8_t { kFull, kShort, kGeneric };

// A value for each row, a hierarchy, or a value for each region.
struct Key {
  RowFunction value;
  std::function<Frames(const Row&)> frames;  // In the order in which they are read.
  // The frames are one level, and a row is in the group of each. The last is where it ends.
  bool is_flat = false;
  bool is_inverted = false;
  std::function<Value(const Region&)> of_region;
  // For the variants of `stack`: which names its frames have. A transform follows these.
  std::optional<FrameNames> names;
  bool ends_at_top = false;  // Of callers, none of which is a leaf.
};

// The keys that divide each group further, and their values.
struct Divisions {
  std::optional<Key> spread;
  std::vector<Value> columns;
  std::optional<Key> run;
  std::array<std::vector<Value>, 2> runs;  // By side.
};

struct Member {
  const Row* row = nullptr;
  bool ends_here = true;  // For self().
};

struct Group {
  static constexpr int kNoKey = -1;

  const Group* parent = nullptr;
  int key_index = kNoKey;
  Value label;  // One frame of a hierarchy.
  Value key;    // The whole path so far.
  bool is_frame = false;
  bool is_row = false;                         // A group of one, listed beneath an innermost group.
  std::array<std::vector<Member>, 2> members;  // The current side, then the baseline.
  std::array<std::vector<Region>, 2> regions;  // Those that have its keys' values.
  std::list<Group> children;
  const Group* whole = nullptr;  // If it is a cell or a run of that one.
  Range run_time;                // If it is one of several runs that share the trace's time.
  mutable std::map<std::string, std::unique_ptr<Group>> parts;
  // Only saves time: without it total() would read the table again for every group.
  mutable std::map<std::string, Value> known_values;
};

// Equal for equal values only.
std::string Identity(const Value& value);

// The time of a group on one side, or without a group that of the view.
Time TimeOf(const Side& side, const std::vector<Region>* of_group);

// The group as it would be if there were only the rows, or the regions, in which a key has the
// value with this Identity(). Its parent is the same part of the group's.
const Group& PartOf(const Group& group, const Key& key, const std::string& identity,
                    const std::array<Side, 2>& sides, Range run_time = {});

// Adds all the groups beneath `total`, whose members are the rows that pass.
void BuildGroups(Group& total, const std::vector<Key>& keys, const std::array<Side, 2>& sides);

}  // namespace tracepivot::reference
