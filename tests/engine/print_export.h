#pragma once

#include <string>
#include <string_view>

#include "core/engine/data_set.h"

namespace tracepivot::test {

// Every value that is exported of a table, or of each if `table_id` is empty. That reads all its
// columns in all their variants. It is for comparing, and not for people.
std::string PrintExport(const DataSet& data, std::string_view table_id);

}  // namespace tracepivot::test
