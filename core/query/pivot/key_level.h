// One group key's values for the atoms of all sides. Sides have their own dictionaries, so in a
// comparison the values are recoded, and equal values become equal cells.

#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/query/pivot/grouping.h"

namespace tracepivot {

class KeyLevel {
 public:
  // The sides' atoms are numbered one side after the other. The sides must outlive this.
  explicit KeyLevel(std::span<const AtomKeys* const> sides);
  KeyLevel(const KeyLevel&) = delete;
  KeyLevel& operator=(const KeyLevel&) = delete;

  [[nodiscard]] const Meaning& meaning() const { return meaning_; }
  [[nodiscard]] Cell value(AtomId atom) const { return values_[places_[atom]]; }
  void Read(std::span<const AtomId> atoms, Cell* out) const;

  [[nodiscard]] bool is_path() const { return meaning_.type == kPathType; }
  // Whether groups of this level can have groups of the same level beneath them.
  [[nodiscard]] bool nests() const {
    return is_path() && meaning_.hierarchy.order != PathOrder::kFlat;
  }

  // Of a flat level: the longest prefix of a path whose last frame does not recur in it. Walking up
  // through these meets each distinct frame once, however deep the recursion.
  [[nodiscard]] PathId LastNewFrame(PathId path) const { return last_new_frames_[path]; }
  // How many groups of this level hold an atom, added over the atoms.
  [[nodiscard]] uint64_t membership_count() const { return membership_count_; }

 private:
  void Recode(std::span<const AtomKeys* const> sides);
  void AddPaths(const AtomKeys& side);
  // Returns how many distinct frames each path has.
  std::vector<uint32_t> FindNewFrames();

  Meaning meaning_;
  // As in AtomKeys. They point into the only side's, or else into the two below.
  std::span<const Cell> values_;
  std::span<const uint32_t> places_;
  std::vector<Cell> recoded_;
  std::vector<uint32_t> joined_places_;
  std::vector<PathId> last_new_frames_;
  uint64_t membership_count_ = 0;
  StringPool texts_;
  PathTree paths_{texts_};
};

}  // namespace tracepivot
