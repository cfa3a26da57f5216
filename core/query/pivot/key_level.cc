#include "core/query/pivot/key_level.h"

#include <utility>

namespace tracepivot {

KeyLevel::KeyLevel(std::span<const AtomKeys* const> sides) : meaning_(sides.front()->meaning) {
  if (sides.size() == 1) {
    values_ = sides.front()->values;
    places_ = sides.front()->places;
  } else {
    Recode(sides);
    values_ = recoded_;
    places_ = joined_places_;
  }
  membership_count_ = places_.size();
  if (!is_path()) return;
  const std::vector<uint32_t> frame_counts = nests() ? std::vector<uint32_t>() : FindNewFrames();
  for (const uint32_t place : places_) {
    const Cell path = values_[place];
    if (path.is_null()) continue;
    const PathTree& tree = *meaning_.hierarchy.tree;
    membership_count_ += (nests() ? tree.depth(path.code()) : frame_counts[path.code()]) - 1;
  }
}

void KeyLevel::Read(std::span<const AtomId> atoms, Cell* out) const {
  const Cell* values = values_.data();
  const uint32_t* places = places_.data();
#pragma unroll 4
  for (const AtomId atom : atoms) *out++ = values[places[atom]];
}

std::vector<uint32_t> KeyLevel::FindNewFrames() {
  const PathTree& tree = *meaning_.hierarchy.tree;
  constexpr PathId kNone = PathTree::kRoot;
  std::vector<PathId> unvisited_child(tree.size(), kNone);
  std::vector<PathId> next_sibling(tree.size(), kNone);
  for (PathId node = 1; node < tree.size(); ++node) {
    next_sibling[node] = std::exchange(unvisited_child[tree.parent(node)], node);
  }

  last_new_frames_.assign(tree.size(), PathTree::kRoot);
  std::vector<uint32_t> frame_counts(tree.size());
  std::vector<uint32_t> uses_above(tree.labels().size());
  for (PathId at = PathTree::kRoot; at != PathTree::kRoot || unvisited_child[at] != kNone;) {
    const PathId child = unvisited_child[at];
    if (child == kNone) {
      --uses_above[tree.label(at)];
      at = tree.parent(at);
      continue;
    }
    unvisited_child[at] = next_sibling[child];
    const bool is_new = uses_above[tree.label(child)]++ == 0;
    last_new_frames_[child] = is_new ? child : last_new_frames_[at];
    frame_counts[child] = frame_counts[at] + (is_new ? 1 : 0);
    at = child;
  }
  return frame_counts;
}

void KeyLevel::Recode(std::span<const AtomKeys* const> sides) {
  const ValueType main = meaning_.type;
  const ValueType other = sides.back()->meaning.type;
  if (main == kPathType && other == kPathType) {
    meaning_.hierarchy.tree = &paths_;
  } else if ((main.is_numeric() && other.is_numeric()) || (main == other && main != kTextType)) {
    meaning_.type.is_real = main.is_real || other.is_real;
  } else {
    meaning_ = {kTextType, &texts_};
  }

  recoded_.reserve(sides.front()->values.size() + sides.back()->values.size());
  joined_places_.reserve(sides.front()->places.size() + sides.back()->places.size());
  for (const AtomKeys* side : sides) {
    const auto first = static_cast<uint32_t>(recoded_.size());
    joined_places_.insert(joined_places_.end(), side->places.begin(), side->places.end());
    for (uint32_t& place : std::span(joined_places_).last(side->places.size())) place += first;
    if (is_path()) {
      AddPaths(*side);
      continue;
    }
    recoded_.insert(recoded_.end(), side->values.begin(), side->values.end());
    const std::span<Cell> added = std::span(recoded_).last(side->values.size());
    const bool is_real = side->meaning.type.is_real;
    if (meaning_.type == kTextType) {
      for (Cell& cell : added) {
        if (cell.is_null()) continue;
        cell = Cell::Integer(texts_.Intern(RawText({cell, is_real}, side->meaning)));
      }
    } else if (meaning_.type.is_real && !is_real) {
      for (Cell& cell : added) cell = Cell::Real(Number(cell, false).ToDouble());
    }
  }
}

void KeyLevel::AddPaths(const AtomKeys& side) {
  const PathTree& source = *side.meaning.hierarchy.tree;
  std::vector<PathId> own(source.size(), PathTree::kRoot);
  for (PathId node = 1; node < source.size(); ++node) {
    const Code label = texts_.Intern(source.labels()[source.label(node)]);
    own[node] = paths_.Child(own[source.parent(node)], label);
  }
  for (const Cell cell : side.values) {
    recoded_.push_back(cell.is_null() ? cell : Cell::Integer(own[cell.code()]));
  }
}

}  // namespace tracepivot
