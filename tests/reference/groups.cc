#include "tests/reference/groups.h"

#include <set>

namespace tracepivot::reference {
namespace {

struct Placement {
  Value label;
  Value key;
  bool ends_here = true;
};

class Builder {
 public:
  Builder(const std::vector<Key>& keys, const std::array<Side, 2>& sides)
      : keys_(keys), sides_(sides) {}

  // `depth` is how many frames of this key lie above the new children.
  void AddChildren(Group& group, size_t key_index, size_t depth) const {
    if (key_index == keys_.size()) return;
    const Key& key = keys_[key_index];
    std::map<std::string, Group*> children;
    for (size_t side = 0; side < 2; ++side) {
      for (const Member& member : group.members[side]) {
        for (const Placement& place : PlacesOf(member, key, depth, sides_[side])) {
          Group*& child = children[place.label.is_null() ? "" : "=" + Spell(place.label)];
          if (child == nullptr) {
            child = &group.children.emplace_back(&group, static_cast<int>(key_index), place.label,
                                                 place.key);
            child->is_frame = key.frames && !place.label.is_null();
          }
          child->members[side].push_back({member.row, place.ends_here});
        }
      }
    }
    for (const auto& [label, child] : children) {
      if (key.frames && !key.is_flat) AddChildren(*child, key_index, depth + 1);
      AddChildren(*child, key_index + 1, 0);
    }
  }

 private:
  static std::vector<Placement> PlacesOf(const Member& member, const Key& key, size_t depth,
                                         const Side& side) {
    if (key.value) {
      const Value value = key.value(*member.row, side);
      return {{value, value, member.ends_here}};
    }
    Frames frames = key.frames(*member.row);
    if (frames.empty() && depth == 0) return {{.ends_here = member.ends_here}};
    if (key.is_flat) {
      std::vector<Placement> places;
      for (const std::string& frame : std::set(frames.begin(), frames.end())) {
        places.push_back({Text(frame), Text(frame), frame == frames.back()});
      }
      return places;
    }
    if (frames.size() <= depth) return {};
    const bool ends_here = frames.size() == depth + 1;
    frames.resize(depth + 1);
    return {{Text(frames.back()), Path(frames), ends_here}};
  }

  const std::vector<Key>& keys_;
  const std::array<Side, 2>& sides_;
};

}  // namespace

void BuildGroups(Group& total, const std::vector<Key>& keys, const std::array<Side, 2>& sides) {
  Builder(keys, sides).AddChildren(total, 0, 0);
}

}  // namespace tracepivot::reference
