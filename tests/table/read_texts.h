#pragma once

#include <string>
#include <vector>

#include "core/base/strings.h"
#include "core/table/raw_text.h"

namespace tracepivot::test {

// The first rows' raw values, joined by spaces.
inline std::string ReadTexts(const ProjectionPtr& values, RowId count, ReadContext context = {}) {
  std::vector<Cell> cells(count);
  values->Read(context, {0, count}, cells.data());
  std::vector<std::string> texts;
  for (const Cell cell : cells) {
    texts.push_back(cell.is_null() ? "null"
                                   : RawText({cell, values->type().is_real}, MeaningOf(*values)));
  }
  return Join(texts, " ");
}

}  // namespace tracepivot::test
