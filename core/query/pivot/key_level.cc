#include "core/query/pivot/key_level.h"

namespace tracepivot {

KeyLevel::KeyLevel(std::span<const AtomKeys* const> sides) : meaning_(sides.front()->meaning) {
  if (sides.size() == 1) {
    values_ = sides.front()->values;
    return;
  }
  const ValueType main = meaning_.type;
  const ValueType other = sides.back()->meaning.type;
  if (main == kPathType && other == kPathType) {
    meaning_.hierarchy.tree = &paths_;
  } else if ((main.is_numeric() && other.is_numeric()) || (main == other && main != kTextType)) {
    meaning_.type.is_real = main.is_real || other.is_real;
  } else {
    meaning_ = {kTextType, &texts_};
  }

  for (const AtomKeys* side : sides) {
    if (is_path()) {
      AddPaths(*side);
      continue;
    }
    for (Cell cell : side->values) {
      const Number value(cell, side->meaning.type.is_real);
      if (meaning_.type.is_real) {
        cell = Cell::Real(value.ToDouble());
      } else if (meaning_.type == kTextType && !cell.is_null()) {
        cell = Cell::Integer(texts_.Intern(RawText(value, side->meaning)));
      }
      values_.push_back(cell);
    }
  }
}

void KeyLevel::AddPaths(const AtomKeys& side) {
  const PathTree& source = *side.meaning.hierarchy.tree;
  std::vector<PathId> recoded(source.size(), PathTree::kRoot);
  for (PathId node = 1; node < source.size(); ++node) {
    const Code label = texts_.Intern(source.labels()[source.label(node)]);
    recoded[node] = paths_.Child(recoded[source.parent(node)], label);
  }
  for (const Cell cell : side.values) {
    values_.push_back(cell.is_null() ? cell : Cell::Integer(recoded[cell.code()]));
  }
}

}  // namespace tracepivot
