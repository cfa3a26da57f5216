// The groups of a pivot. A group is a set of atoms, and is split into children only when someone
// looks beneath it. A frame's children are the next key's groups, which divide its whole subtree,
// and then the frames beneath it.

#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/query/pivot/atom_table.h"
#include "core/query/runs/run_statistics.h"

namespace tracepivot {

class GroupTree final : public GroupSource {
 public:
  struct Node {
    // The key's value. For a frame, the path that leads to it, in KeyMeaning()'s tree.
    Cell key;
    NodeId parent = kRootNode;
    NodeId frame = kRootNode;  // The nearest frame at or above it, if there is one.
    NodeId outer = kRootNode;  // The nearest group above it that belongs to an earlier key.
    NodeId first_child = kRootNode;
    uint32_t child_count = 0;
    uint32_t first_atom = 0;
    uint32_t atom_count = 0;
    uint32_t row_count = 0;  // Of the main side.
    uint32_t depth = 0;
    int16_t level = -1;
    bool in_baseline = false;
    bool has_frames = false;  // Beneath it.
  };

  // The table must have been computed.
  explicit GroupTree(std::unique_ptr<AtomTable> table, Tuning tuning = {});

  [[nodiscard]] AtomTable& atoms() const { return *table_; }
  // The main side, and then the baseline if there is one. Each row is in one atom of these, so
  // they are not divided by the keys that are about regions.
  [[nodiscard]] const std::vector<std::shared_ptr<Grouping>>& sides() const {
    return table_->sides();
  }
  [[nodiscard]] const Grouping& main() const { return *sides().front(); }
  [[nodiscard]] int level_count() const { return static_cast<int>(levels_.size()); }
  [[nodiscard]] const KeyLevel& level(int index) const { return *levels_[index]; }
  [[nodiscard]] Meaning KeyMeaning(int level) const;
  // Whether any level does.
  [[nodiscard]] bool nests() const;

  [[nodiscard]] NodeId size() const { return static_cast<NodeId>(nodes_.size()); }
  // Valid until the next split.
  const Node& operator[](NodeId id) const { return nodes_[id]; }
  [[nodiscard]] bool IsInnermost(NodeId id) const { return nodes_[id].level + 1 == level_count(); }
  [[nodiscard]] bool HasChildren(NodeId id) const {
    return nodes_[id].atom_count > 0 && (!IsInnermost(id) || nodes_[id].has_frames);
  }
  [[nodiscard]] bool IsFrame(NodeId id) const { return id != kRootNode && nodes_[id].frame == id; }

  // Of the group's own level, or of an earlier one.
  [[nodiscard]] Cell KeyOf(NodeId id, int level) const;
  // A group's own step from its parent: its key, or a frame's name.
  [[nodiscard]] Cell LabelOf(NodeId id) const;
  [[nodiscard]] Meaning LabelMeaning(int level) const;

  // Makes the node's children, unless they exist.
  Status Split(NodeId id);
  Steps SplitAll();
  // Splits all, and lists every group after its parent.
  Steps ListAll(std::vector<NodeId>& out);

  // Where a group's rows are. It is one of sides(), unless a key of the group is about regions.
  [[nodiscard]] Grouping& GroupingOf(NodeId id, Side side, Part part = {}) const {
    return table_->GroupingOf(KeyCount(nodes_[id]), side, part);
  }
  // The time that they are clipped to, with their class of regions in that grouping.
  [[nodiscard]] RowContext ContextOf(NodeId id, Side side, Part part = {}) const {
    return table_->ContextOf(ListOf(nodes_[id]), KeyCount(nodes_[id]), side, part);
  }
  // As GroupingOf() numbers them. The result may point into `scratch`.
  std::span<const AtomId> AtomsOf(NodeId id, Side side, Part part,
                                  std::vector<AtomId>& scratch) const;
  std::span<const AtomId> AtomsOf(NodeId id, Side side, bool self,
                                  std::vector<AtomId>& scratch) const {
    return AtomsOf(id, side, Part{self}, scratch);
  }
  // As atoms() numbers them.
  std::span<const AtomId> OwnAtomsOf(NodeId id, Side side, Part part,
                                     std::vector<AtomId>& scratch) const;
  // On either side.
  [[nodiscard]] bool HasRowsIn(NodeId id, uint32_t column) const;
  [[nodiscard]] uint32_t CountRows(NodeId id, Part part) const;
  // The spread's column if `expr` is an Op::kCell, and else the whole group.
  [[nodiscard]] Part PartFor(const Expr& expr) const;
  // Null if the view has no runs.
  [[nodiscard]] RunStatistics* statistics() const { return statistics_.get(); }

  // The same pivot with GroupingSpec::frames in place of its key, where inclusive() is evaluated.
  void SetTreeOfFrames(std::shared_ptr<GroupTree> tree);
  [[nodiscard]] bool has_tree_of_frames() const { return of_frames_ != nullptr; }

  // Accumulates in steps what evaluating `expr` for groups would accumulate at once.
  Steps Prepare(ExprPtr expr);
  // Also merges in steps what would take long to merge for these groups.
  Steps PrepareFor(ExprPtr expr, std::span<const NodeId> groups);
  Vector Evaluate(const ExprPtr& expr, std::span<const NodeId> groups);
  Steps EvaluateInSteps(ExprPtr expr, std::span<const NodeId> groups, Vector& out);

  Vector Aggregate(const ExprPtr& aggregate, std::span<const NodeId> groups, Part part) override;
  Vector OverRuns(const ExprPtr& expr, std::span<const NodeId> groups, Part part) override;
  Vector Inclusive(const ExprPtr& expr, std::span<const NodeId> groups, Part part) override;
  [[nodiscard]] NodeId Parent(NodeId group) const override { return nodes_[group].parent; }
  [[nodiscard]] int64_t RangeLength(Side side, NodeId group, Part part) const override;

 private:
  // How a group's atoms go to its children. By a flat list of frames, an atom goes to several.
  struct Division {
    std::vector<Cell> labels;        // By child.
    std::vector<uint32_t> children;  // For each of `atoms`.
    std::vector<AtomId> atoms;       // By a value it is empty, and means the group's own list.
  };
  struct Remembered {
    std::weak_ptr<const Expr> aggregate;
    bool self = false;
    KeyIndex parts;  // Pairs of a group, and a column and run as one number.
    std::vector<Number> values;
  };

  // A merge that would take too long for one step.
  struct LongMerge {
    GroupTree* tree;
    ExprPtr aggregate;
    NodeId group;
    Part part;

    bool operator==(const LongMerge&) const = default;
  };
  class PuttingOff;

  static size_t KeyCount(const Node& node) { return static_cast<size_t>(node.level + 1); }
  [[nodiscard]] std::span<const AtomId> ListOf(const Node& node) const {
    return std::span(atoms_).subspan(node.first_atom, node.atom_count);
  }
  [[nodiscard]] uint32_t CountRows(const Node& node, Part part) const;
  // `step` is how many of the level's frames lie above the children.
  Status AddChildren(NodeId parent, int level, uint32_t step);
  [[nodiscard]] Division DivideByValue(const Node& node, int level) const;
  [[nodiscard]] Division DivideByFrame(const Node& node, int level, uint32_t step) const;
  void Summarize(Node& node) const;
  [[nodiscard]] uint32_t StepOf(const Node& frame) const;
  [[nodiscard]] bool EndsAt(AtomId atom, const Node& frame) const;
  Remembered& RememberedFor(const ExprPtr& aggregate, bool self);
  static void Remember(Remembered& remembered, int64_t key, Number value);
  // More than a step's worth, on both sides together.
  [[nodiscard]] bool HasManyRows(NodeId id) const;
  Steps Merge(LongMerge merge);
  // The group of `of_frames_` that has the same labels.
  std::optional<NodeId> AmongFrames(NodeId id);

  std::unique_ptr<AtomTable> table_;
  size_t step_size_;
  std::unique_ptr<RunStatistics> statistics_;
  std::vector<std::unique_ptr<KeyLevel>> levels_;
  std::vector<std::unique_ptr<PathTree>> frame_paths_;  // By level.
  std::vector<Node> nodes_;
  std::vector<AtomId> atoms_;  // Each node's are side by side, in the table's order.
  std::vector<Remembered> remembered_;
  // While this is set, Aggregate() lists long merges here, and gives null for them.
  std::vector<LongMerge>* put_off_ = nullptr;
  std::shared_ptr<GroupTree> of_frames_;
  HashMap<NodeId, std::optional<NodeId>> among_frames_;
};

}  // namespace tracepivot
