// Remembers a function of one cell, so that it runs once for each distinct input.

#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/storage/cell.h"
#include "core/storage/key_index.h"

namespace tracepivot {

// Whether there are cells, and all are equal. The rows of a batch nearly always are in their file.
bool AreAlike(std::span<const Cell> cells);

class CellMemo {
 public:
  // Replaces each cell with its result. Null stays null.
  void Map(std::span<Cell> cells, const std::function<Cell(Cell)>& compute);

 private:
  Cell MapOne(Cell key, const std::function<Cell(Cell)>& compute);

  std::vector<Cell> direct_;  // By key, for codes and other small keys.
  KeyIndex other_keys_;
  std::vector<Cell> other_results_;
};

}  // namespace tracepivot
