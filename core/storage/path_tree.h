// Interns paths (stacks, directories) as the nodes of a tree. Equal paths are one node, and a
// node's id is larger than its parent's, so a loop over ids visits parents first.

#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "core/storage/key_index.h"
#include "core/storage/string_pool.h"

namespace tracepivot {

using PathId = uint32_t;

class PathTree {
 public:
  static constexpr PathId kRoot = 0;  // The empty path.

  // Labels are codes in `labels`, which must outlive the tree.
  explicit PathTree(const StringPool& labels);

  PathId Child(PathId parent, Code label);

  [[nodiscard]] PathId size() const { return edges_.size(); }
  [[nodiscard]] PathId parent(PathId node) const { return static_cast<PathId>(edges_[node] >> 32); }
  [[nodiscard]] Code label(PathId node) const { return static_cast<Code>(edges_[node]); }
  [[nodiscard]] uint32_t depth(PathId node) const { return places_[node].depth; }
  [[nodiscard]] const StringPool& labels() const { return *labels_; }

  // The prefix of a path that has `depth` labels, in logarithmic time.
  [[nodiscard]] PathId Ancestor(PathId node, uint32_t depth) const;

 private:
  struct Place {
    uint32_t depth = 0;
    PathId shortcut = kRoot;  // An ancestor, at a distance that follows the skew-binary numbers.
  };

  const StringPool* labels_;
  KeyIndex edges_;  // (parent, label)
  std::vector<Place> places_;
};

}  // namespace tracepivot
