#include "core/table/path_projections.h"

#include <string>
#include <utility>
#include <vector>

#include "core/base/hash_map.h"
#include "core/storage/cell_memo.h"
#include "core/table/projections.h"

namespace tracepivot {
namespace {

using PathsFunction = std::function<HierarchicalProjectionPtr(const HierarchicalProjectionPtr&)>;

// How paths were made, so that they can be made again from other frames.
struct Origin {
  HierarchicalProjectionPtr source;
  PathsFunction derive;
  TextOfLabel module_of;  // In place of `derive`, if `source` is the frames.
  std::string (*reword)(std::string_view) = nullptr;  // If that is what `derive` does.
};

class PathsProjection final : public HierarchicalProjection {
 public:
  PathsProjection(ProjectionPtr nodes, Hierarchy hierarchy, Origin origin = {})
      : nodes_(std::move(nodes)), hierarchy_(hierarchy), origin_(std::move(origin)) {}

  void Read(const ReadContext& context, RowBatch rows, Cell* out) const override {
    nodes_->Read(context, rows, out);
    for (size_t i = 0; i < rows.size(); ++i) {
      if (out[i] == Cell::Integer(PathTree::kRoot)) out[i] = Cell::Null();
    }
  }
  [[nodiscard]] bool UsesRange() const override { return nodes_->UsesRange(); }
  [[nodiscard]] Hierarchy hierarchy() const override { return hierarchy_; }
  [[nodiscard]] const Origin& origin() const { return origin_; }

  // Caches know a column by its address, so the same question must get the same projection.
  std::weak_ptr<const Projection>& KnownWithout(std::string_view module) const {
    return without_module_[std::string(module)];
  }

 private:
  ProjectionPtr nodes_;
  Hierarchy hierarchy_;
  Origin origin_;
  mutable StringMap<std::weak_ptr<const Projection>> without_module_;
};

struct OwnTree {
  StringPool labels;
  PathTree tree{labels};
  std::vector<PathId> from_source{PathTree::kRoot};
};

// Null if the paths were not made from others.
const Origin* OriginOf(const Projection& paths) {
  const auto* derived = dynamic_cast<const PathsProjection*>(&paths);
  return derived != nullptr && derived->origin().source ? &derived->origin() : nullptr;
}

// `extend` gives the new path for a node of the source, from the new path of the node's parent.
HierarchicalProjectionPtr Derive(const HierarchicalProjectionPtr& paths, PathsFunction again,
                                 std::function<PathId(OwnTree&, PathId, Code)> extend,
                                 std::string (*reword)(std::string_view) = nullptr) {
  const Hierarchy source = paths->hierarchy();
  auto own = std::make_shared<OwnTree>();
  auto nodes = Lookup(paths, [own, source, extend = std::move(extend)](int64_t node) {
    std::vector<PathId>& mapped = own->from_source;
    for (auto next = static_cast<PathId>(mapped.size()); next <= node; ++next) {
      mapped.push_back(extend(*own, mapped[source.tree->parent(next)], source.tree->label(next)));
    }
    return mapped[static_cast<size_t>(node)];
  });
  return std::make_shared<PathsProjection>(nodes, Hierarchy{&own->tree, source.order},
                                           Origin{paths, std::move(again), nullptr, reword});
}

// Repeats each step from the frames to `paths`, on what `replace` makes of those frames. Null if
// the paths do not come from InModules().
HierarchicalProjectionPtr FromOtherFrames(
    const Projection& paths,
    const std::function<HierarchicalProjectionPtr(const Origin&)>& replace) {
  const Origin* origin = OriginOf(paths);
  if (origin == nullptr) return nullptr;
  if (origin->module_of) return replace(*origin);
  const HierarchicalProjectionPtr source = FromOtherFrames(*origin->source, replace);
  return source ? origin->derive(source) : nullptr;
}

}  // namespace

HierarchicalProjectionPtr Paths(ProjectionPtr nodes, const PathTree& tree) {
  return std::make_shared<PathsProjection>(std::move(nodes), Hierarchy{&tree});
}

HierarchicalProjectionPtr InOrder(const HierarchicalProjectionPtr& paths, PathOrder order) {
  const auto again = [order](const auto& other) { return InOrder(other, order); };
  return std::make_shared<PathsProjection>(paths, Hierarchy{paths->hierarchy().tree, order},
                                           Origin{paths, again});
}

HierarchicalProjectionPtr Folded(const HierarchicalProjectionPtr& paths) {
  const StringPool* labels = &paths->hierarchy().tree->labels();
  return Derive(paths, Folded, [labels](OwnTree& own, PathId parent, Code source_label) {
    const Code label = own.labels.Intern((*labels)[source_label]);
    const bool repeats = parent != PathTree::kRoot && own.tree.label(parent) == label;
    return repeats ? parent : own.tree.Child(parent, label);
  });
}

HierarchicalProjectionPtr Relabelled(const HierarchicalProjectionPtr& paths, TextOfLabel label_of) {
  const auto again = [label_of](const auto& other) { return Relabelled(other, label_of); };
  return Derive(paths, again,
                [label_of = std::move(label_of)](OwnTree& own, PathId parent, Code label) {
                  return own.tree.Child(parent, own.labels.Intern(label_of(label)));
                });
}

HierarchicalProjectionPtr Reworded(const HierarchicalProjectionPtr& paths,
                                   std::string (*reword)(std::string_view)) {
  const StringPool* labels = &paths->hierarchy().tree->labels();
  const auto known = std::make_shared<CellMemo>();
  const auto again = [reword](const auto& other) { return Reworded(other, reword); };
  const auto extend = [=](OwnTree& own, PathId parent, Code source_label) {
    Cell label = Cell::Integer(source_label);
    known->Map({&label, 1}, [&](Cell) {
      return Cell::Integer(own.labels.Intern(reword((*labels)[source_label])));
    });
    return own.tree.Child(parent, label.code());
  };
  return Derive(paths, again, extend, reword);
}

std::string AsLabelOf(const Projection& paths, std::string_view text) {
  const Origin* origin = OriginOf(paths);
  if (origin == nullptr) return std::string(text);
  std::string label = AsLabelOf(*origin->source, text);
  return origin->reword != nullptr ? origin->reword(label) : label;
}

std::vector<ProjectionPtr> LongerFormsOf(const Projection& paths) {
  std::vector<ProjectionPtr> forms;
  for (const Origin* step = OriginOf(paths); step != nullptr; step = OriginOf(*step->source)) {
    if (step->reword != nullptr) forms.push_back(step->source);
  }
  return forms;
}

bool IsMadeFrom(const Projection& paths, const Projection& source) {
  if (&paths == &source) return true;
  const Origin* origin = OriginOf(paths);
  return origin != nullptr && IsMadeFrom(*origin->source, source);
}

HierarchicalProjectionPtr SplitIntoPaths(const ProjectionPtr& texts, std::string_view separators) {
  auto own = std::make_shared<OwnTree>();
  auto nodes = LookupText(texts, [own, splits = std::string(separators)](std::string_view text) {
    PathId node = PathTree::kRoot;
    while (!text.empty()) {
      const std::string_view part = text.substr(0, text.find_first_of(splits));
      if (!part.empty()) node = own->tree.Child(node, own->labels.Intern(part));
      text.remove_prefix(std::min(text.size(), part.size() + 1));
    }
    return node;
  });
  return Paths(nodes, own->tree);
}

HierarchicalProjectionPtr InModules(const HierarchicalProjectionPtr& frames,
                                    TextOfLabel module_of) {
  return std::make_shared<PathsProjection>(frames, frames->hierarchy(),
                                           Origin{frames, nullptr, std::move(module_of)});
}

ProjectionPtr WithoutModule(const Projection& paths, std::string_view module) {
  const auto* derived = dynamic_cast<const PathsProjection*>(&paths);
  if (derived == nullptr) return nullptr;
  if (ProjectionPtr known = derived->KnownWithout(module).lock()) return known;
  ProjectionPtr made = FromOtherFrames(paths, [module](const Origin& frames) {
    const auto keep_others = [module_of = frames.module_of, unwanted = std::string(module)](
                                 OwnTree& own, PathId parent, Code frame) {
      return module_of(frame) == unwanted ? parent : own.tree.Child(parent, frame);
    };
    return InModules(Derive(frames.source, nullptr, keep_others), frames.module_of);
  });
  derived->KnownWithout(module) = made;
  return made;
}

std::vector<std::string> ModulesOf(const Projection& paths, std::string_view label) {
  // A frame's label in `paths` is found by repeating their steps on a tree in which each distinct
  // frame stands alone.
  OwnTree alone;
  TextOfLabel module_of;
  const HierarchicalProjectionPtr shown = FromOtherFrames(paths, [&](const Origin& frames) {
    const PathTree& tree = *frames.source->hierarchy().tree;
    for (PathId node = 1; node < tree.size(); ++node) {
      alone.tree.Child(PathTree::kRoot, tree.label(node));
    }
    module_of = frames.module_of;
    return Paths(FromRow([](RowId row) { return Count{int64_t{row}}; }), alone.tree);
  });
  std::vector<std::string> modules;
  for (PathId node = 1; shown && node < alone.tree.size(); ++node) {
    Cell path;
    shown->Read({}, {node, 1}, &path);
    const PathTree& tree = *shown->hierarchy().tree;
    if (tree.labels()[tree.label(path.code())] != label) continue;
    modules.emplace_back(module_of(alone.tree.label(node)));
  }
  std::erase(modules, "");
  std::ranges::sort(modules);
  modules.erase(std::ranges::unique(modules).begin(), modules.end());
  return modules;
}

}  // namespace tracepivot
