// Hierarchical projections, and the other ways to read one. Derived paths are built on first use.

#pragma once

#include <functional>
#include <string_view>

#include "core/table/projection.h"

namespace tracepivot {

// `nodes` gives ids in `tree`, which must outlive the table.
HierarchicalProjectionPtr Paths(ProjectionPtr nodes, const PathTree& tree);

// The same paths, read in another order.
HierarchicalProjectionPtr InOrder(const HierarchicalProjectionPtr& paths, PathOrder order);

// With adjacent equal labels merged.
HierarchicalProjectionPtr Folded(const HierarchicalProjectionPtr& paths);

// With each label replaced. `label_of` gets the code of a label in the tree of `paths`.
HierarchicalProjectionPtr Relabelled(const HierarchicalProjectionPtr& paths,
                                     std::function<std::string_view(Code)> label_of);

// Splits texts such as file names at any of the `separators`, skipping empty parts.
HierarchicalProjectionPtr SplitIntoPaths(const ProjectionPtr& texts, std::string_view separators);

}  // namespace tracepivot
