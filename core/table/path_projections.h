// Hierarchical projections, and the other ways to read one. Derived paths are built on first use.

#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "core/table/projection.h"

namespace tracepivot {

// Gets the code of a label in a tree of paths.
using TextOfLabel = std::function<std::string_view(Code)>;

// `nodes` gives ids in `tree`, which must outlive the table.
HierarchicalProjectionPtr Paths(ProjectionPtr nodes, const PathTree& tree);

// The same paths, read in another order.
HierarchicalProjectionPtr InOrder(const HierarchicalProjectionPtr& paths, PathOrder order);

// With adjacent equal labels merged.
HierarchicalProjectionPtr Folded(const HierarchicalProjectionPtr& paths);

// With each label replaced.
HierarchicalProjectionPtr Relabelled(const HierarchicalProjectionPtr& paths, TextOfLabel label_of);

// With each label replaced by a form of its own text.
HierarchicalProjectionPtr Reworded(const HierarchicalProjectionPtr& paths,
                                   std::string (*reword)(std::string_view));

// What a label of the original paths has become in `paths`, if those are Reworded().
std::string AsLabelOf(const Projection& paths, std::string_view text);

// The paths that these were Reworded() from, nearest first: for `stack@generic`, `stack@short` and
// then `stack`.
std::vector<ProjectionPtr> LongerFormsOf(const Projection& paths);

// Whether `paths` are `source`, or were made from it by the functions above.
bool IsMadeFrom(const Projection& paths, const Projection& source);

// Splits texts such as file names at any of the `separators`, skipping empty parts.
HierarchicalProjectionPtr SplitIntoPaths(const ProjectionPtr& texts, std::string_view separators);

// For paths whose labels are the ids of frames, each of which lies in a module. Two frames may
// share a name, as `[unknown]` does. All that is Relabelled() from the result, and derived from
// that in turn, answers the next two.
HierarchicalProjectionPtr InModules(const HierarchicalProjectionPtr& frames, TextOfLabel module_of);

// The same kind of paths, less the frames of a module. Null if their frames have no modules.
ProjectionPtr WithoutModule(const Projection& paths, std::string_view module);

// The modules in which a frame has this label, in order.
std::vector<std::string> ModulesOf(const Projection& paths, std::string_view label);

}  // namespace tracepivot
