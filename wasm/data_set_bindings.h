#pragma once

#include <memory>
#include <string>

#include "core/engine/data_set.h"

namespace tracepivot::wasm {

// What the script holds as a `DataSet`.
struct DataSetHandle {
  std::shared_ptr<DataSet> data;
  size_t import_limit = 0;
  std::string chunk;  // The script copies each chunk of a file here.
};

}  // namespace tracepivot::wasm
