// The tree of groups. Each group holds a list of its rows, on each side of a comparison.

#pragma once

#include <array>
#include <functional>
#include <list>
#include <map>
#include <string>
#include <vector>

#include "tests/reference/trace.h"

namespace tracepivot::reference {

struct Side {
  const Trace* trace = nullptr;
  Range range;
};

using RowFunction = std::function<Value(const Row&, const Side&)>;

// Either a value for each row, or a hierarchy.
struct Key {
  RowFunction value;
  std::function<Frames(const Row&)> frames;  // In the order in which they are read.
  // The frames are one level, and a row is in the group of each. The last is where it ends.
  bool is_flat = false;
  bool is_inverted = false;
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
  std::list<Group> children;
  // Only saves time: without it total() would read the table again for every group.
  mutable std::map<std::string, Value> known_values;
};

// Adds all the groups beneath `total`, whose members are the rows that pass.
void BuildGroups(Group& total, const std::vector<Key>& keys, const std::array<Side, 2>& sides);

}  // namespace tracepivot::reference
