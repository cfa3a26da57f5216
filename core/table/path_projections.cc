#include "core/table/path_projections.h"

#include <string>
#include <utility>
#include <vector>

#include "core/table/projections.h"

namespace tracepivot {
namespace {

class PathsProjection final : public HierarchicalProjection {
 public:
  PathsProjection(ProjectionPtr nodes, Hierarchy hierarchy)
      : nodes_(std::move(nodes)), hierarchy_(hierarchy) {}

  void Read(const ReadContext& context, RowBatch rows, Cell* out) const override {
    nodes_->Read(context, rows, out);
    for (size_t i = 0; i < rows.size(); ++i) {
      if (out[i] == Cell::Integer(PathTree::kRoot)) out[i] = Cell::Null();
    }
  }
  [[nodiscard]] bool UsesRange() const override { return nodes_->UsesRange(); }
  [[nodiscard]] Hierarchy hierarchy() const override { return hierarchy_; }

 private:
  ProjectionPtr nodes_;
  Hierarchy hierarchy_;
};

struct OwnTree {
  StringPool labels;
  PathTree tree{labels};
  std::vector<PathId> from_source{PathTree::kRoot};
};

// `extend` gives the new path for a node of the source, from the new path of the node's parent.
HierarchicalProjectionPtr Derive(const HierarchicalProjectionPtr& paths,
                                 std::function<PathId(OwnTree&, PathId, Code)> extend) {
  const Hierarchy source = paths->hierarchy();
  auto own = std::make_shared<OwnTree>();
  auto nodes = Lookup(paths, [own, source, extend = std::move(extend)](int64_t node) {
    std::vector<PathId>& mapped = own->from_source;
    for (auto next = static_cast<PathId>(mapped.size()); next <= node; ++next) {
      mapped.push_back(extend(*own, mapped[source.tree->parent(next)], source.tree->label(next)));
    }
    return mapped[static_cast<size_t>(node)];
  });
  return std::make_shared<PathsProjection>(nodes, Hierarchy{&own->tree, source.order});
}

}  // namespace

HierarchicalProjectionPtr Paths(ProjectionPtr nodes, const PathTree& tree) {
  return std::make_shared<PathsProjection>(std::move(nodes), Hierarchy{&tree});
}

HierarchicalProjectionPtr InOrder(const HierarchicalProjectionPtr& paths, PathOrder order) {
  return std::make_shared<PathsProjection>(paths, Hierarchy{paths->hierarchy().tree, order});
}

HierarchicalProjectionPtr Folded(const HierarchicalProjectionPtr& paths) {
  const StringPool* labels = &paths->hierarchy().tree->labels();
  return Derive(paths, [labels](OwnTree& own, PathId parent, Code source_label) {
    const Code label = own.labels.Intern((*labels)[source_label]);
    const bool repeats = parent != PathTree::kRoot && own.tree.label(parent) == label;
    return repeats ? parent : own.tree.Child(parent, label);
  });
}

HierarchicalProjectionPtr Relabelled(const HierarchicalProjectionPtr& paths,
                                     std::function<std::string_view(Code)> label_of) {
  return Derive(paths, [label_of = std::move(label_of)](OwnTree& own, PathId parent, Code label) {
    return own.tree.Child(parent, own.labels.Intern(label_of(label)));
  });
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

}  // namespace tracepivot
