// The user's own columns as a table without rows, made with the same builders as plugins use.

#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/table/table.h"

namespace tracepivot {

struct OwnColumns {
  std::shared_ptr<const Table> table;
  std::vector<std::string> key_names;
};

// The session's columns, the view's definitions, and its groups and columns that say `as`.
Result<OwnColumns> BuildOwnColumns(const View& view, std::span<const DataColumnPtr> of_session);

}  // namespace tracepivot
