// Names groups by their keys' values, so that a name means the same in another tree or file.

#pragma once

#include <optional>
#include <string>

#include "core/query/pivot/group_tree.h"
#include "core/table/view.h"

namespace tracepivot {

// The last entry of a group's path.
std::optional<std::string> StepTo(const GroupTree& tree, NodeId group);

KeyPath PathTo(const GroupTree& tree, NodeId group);

// Splits groups on the way. None if there is no such group.
Result<std::optional<NodeId>> FindGroup(GroupTree& tree, const KeyPath& path);

// After a variant switch, names the groups that now hold the rows of the groups that were named.
// Both trees must group the same rows.
Expansion CarryExpansion(const Expansion& expansion, GroupTree& before, const GroupTree& after);

}  // namespace tracepivot
