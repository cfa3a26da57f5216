#include "core/storage/path_tree.h"

namespace tracepivot {

PathTree::PathTree(const StringPool& labels) : labels_(&labels), places_(1) {
  edges_.Insert(KeyIndex::Pair(kRoot, ~Code{0}));
}

PathId PathTree::Child(PathId parent, Code label) {
  // Room comes first, so that running out of memory cannot leave a node without its place.
  if (places_.size() == places_.capacity()) places_.reserve(places_.size() * 2);
  const PathId node = edges_.Insert(KeyIndex::Pair(parent, label));
  if (node == places_.size()) {
    const Place above = places_[parent];
    const Place further = places_[above.shortcut];
    const bool equal_hops = above.depth - further.depth == further.depth - depth(further.shortcut);
    places_.push_back({above.depth + 1, equal_hops ? further.shortcut : parent});
  }
  return node;
}

PathId PathTree::Ancestor(PathId node, uint32_t depth) const {
  while (places_[node].depth > depth) {
    const PathId shortcut = places_[node].shortcut;
    node = places_[shortcut].depth >= depth ? shortcut : parent(node);
  }
  return node;
}

}  // namespace tracepivot
