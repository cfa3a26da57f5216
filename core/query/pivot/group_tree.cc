#include "core/query/pivot/group_tree.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace tracepivot {
namespace {

// Each open group lists its atoms, so very deep hierarchies cost atoms times depth when open.
constexpr size_t kMaxListedAtoms = size_t{1} << 27;

std::unexpected<Error> TooManyMemberships() {
  return Fail(ErrorCode::kLimit, "Opening these groups passes the limit of ", kMaxListedAtoms,
              " group memberships (distinct stacks times their depth). Open fewer levels, or "
              "filter the rows.");
}

// Writes each atom to the next place of its child.
[[gnu::noinline]] void Deal(std::span<const AtomId> atoms, const uint32_t* children,
                            uint32_t* next_places, AtomId* out) {
  for (const AtomId atom : atoms) out[next_places[*children++]++] = atom;
}

}  // namespace

GroupTree::GroupTree(std::unique_ptr<AtomTable> table, Tuning tuning)
    : table_(std::move(table)), step_size_(tuning.step_size()), atoms_(table_->AllInOrder()) {
  if (table_->runs(Side::kMain) != nullptr) statistics_ = std::make_unique<RunStatistics>(*this);
  for (size_t index = 0; index < table_->group_key_count(); ++index) {
    const KeyLevel& added =
        *levels_.emplace_back(std::make_unique<KeyLevel>(table_->KeysAt(index)));
    const PathTree* source = added.meaning().hierarchy.tree;
    frame_paths_.push_back(added.is_path() ? std::make_unique<PathTree>(source->labels())
                                           : nullptr);
  }
  Node root{.atom_count = static_cast<uint32_t>(atoms_.size())};
  Summarize(root);
  nodes_.push_back(root);
}

Meaning GroupTree::KeyMeaning(int level) const {
  if (!levels_[level]->is_path()) return levels_[level]->meaning();
  return {kPathType, nullptr, {frame_paths_[level].get()}};
}

Meaning GroupTree::LabelMeaning(int level) const {
  if (!levels_[level]->is_path()) return levels_[level]->meaning();
  return {kTextType, &frame_paths_[level]->labels()};
}

bool GroupTree::nests() const {
  return std::ranges::any_of(levels_, [](const auto& keys) { return keys->nests(); });
}

Cell GroupTree::KeyOf(NodeId id, int level) const {
  while (nodes_[id].level > level) id = nodes_[id].outer;
  return nodes_[id].key;
}

Cell GroupTree::LabelOf(NodeId id) const {
  const Node& node = nodes_[id];
  return IsFrame(id) ? Cell::Integer(frame_paths_[node.level]->label(node.key.code())) : node.key;
}

uint32_t GroupTree::StepOf(const Node& frame) const {
  return frame_paths_[frame.level]->depth(frame.key.code());
}

Status GroupTree::Split(NodeId id) {
  if (nodes_[id].child_count > 0 || !HasChildren(id)) return {};
  const Node node = nodes_[id];
  const NodeId first_child = size();
  if (!IsInnermost(id)) TP_RETURN_IF_ERROR(AddChildren(id, node.level + 1, 0));
  if (node.has_frames) TP_RETURN_IF_ERROR(AddChildren(id, node.level, StepOf(node)));
  nodes_[id].first_child = first_child;
  nodes_[id].child_count = size() - first_child;
  return {};
}

Steps GroupTree::SplitAll() {
  for (const auto& keys : levels_) {
    if (keys->membership_count() > kMaxListedAtoms) co_return TooManyMemberships();
  }
  std::vector<NodeId> pending = {kRootNode};
  for (size_t work = 0; !pending.empty();) {
    const NodeId id = pending.back();
    pending.pop_back();
    co_await Split(id);
    for (uint32_t i = 0; i < nodes_[id].child_count; ++i) {
      const NodeId child = nodes_[id].first_child + i;
      if (HasChildren(child)) pending.push_back(child);
    }
    work += nodes_[id].atom_count;
    if (work < kBatchSize) continue;
    work = 0;
    co_yield kPause;
  }
  co_return Status();
}

Steps GroupTree::ListAll(std::vector<NodeId>& out) {
  co_await SplitAll();
  // Walks down, because a split that ran out of memory may have left nodes that nobody's child is.
  out = {kRootNode};
  for (size_t next = 0; next < out.size(); ++next) {
    const Node& node = nodes_[out[next]];
    for (uint32_t i = 0; i < node.child_count; ++i) out.push_back(node.first_child + i);
  }
  co_return Status();
}

GroupTree::Division GroupTree::DivideByValue(const Node& node, int level) const {
  const KeyLevel& keys = *levels_[level];
  const std::span<const AtomId> atoms = ListOf(node);
  // The group's atoms agree on all the other keys, so they must differ in this one.
  const bool are_distinct = level + 1 == level_count() && sides().size() == 1 &&
                            table_->has_only_group_keys() && node.frame == kRootNode;
  Division division{.children = std::vector<uint32_t>(atoms.size())};
  std::vector<Cell> values(are_distinct ? atoms.size() : std::min(atoms.size(), kBatchSize));
  ValueCoder coder(node.atom_count);
  for (size_t first = 0; first < atoms.size(); first += values.size()) {
    const size_t count = std::min(values.size(), atoms.size() - first);
    keys.Read(atoms.subspan(first, count), values.data());
    if (!are_distinct) coder.Code({values.data(), count}, &division.children[first]);
  }
  if (are_distinct) std::iota(division.children.begin(), division.children.end(), 0);
  division.labels = are_distinct ? std::move(values) : coder.TakeValues();
  return division;
}

GroupTree::Division GroupTree::DivideByFrame(const Node& node, int level, uint32_t step) const {
  const KeyLevel& keys = *levels_[level];
  const auto [tree, order] = keys.meaning().hierarchy;
  Division division;
  KeyIndex children;
  const auto add = [&](AtomId atom, Cell label) {
    const uint32_t child = children.Insert(label.integer());
    if (child == division.labels.size()) division.labels.push_back(label);
    division.atoms.push_back(atom);
    division.children.push_back(child);
  };
  division.atoms.reserve(node.atom_count);
  division.children.reserve(node.atom_count);
  for (const AtomId atom : ListOf(node)) {
    const Cell value = keys.value(atom);
    if (value.is_null()) {
      add(atom, value);
    } else if (order == PathOrder::kFlat) {
      for (PathId path = keys.LastNewFrame(value.code()); path != PathTree::kRoot;
           path = keys.LastNewFrame(tree->parent(path))) {
        add(atom, Cell::Integer(tree->label(path)));
      }
    } else if (const uint32_t depth = tree->depth(value.code()); depth > step) {
      const uint32_t wanted = order == PathOrder::kInverted ? depth - step : step + 1;
      add(atom, Cell::Integer(tree->label(tree->Ancestor(value.code(), wanted))));
    }
  }
  return division;
}

Status GroupTree::AddChildren(NodeId parent, int level, uint32_t step) {
  const KeyLevel& keys = *levels_[level];
  if (!keys.nests() && keys.membership_count() > kMaxListedAtoms) return TooManyMemberships();
  const Node above = nodes_[parent];
  const auto [labels, children, listed] =
      keys.is_path() ? DivideByFrame(above, level, step) : DivideByValue(above, level);
  std::vector<uint32_t> ends;
  tracepivot::CountRows(children, static_cast<AtomId>(labels.size()), ends);
  std::vector<uint32_t> starts(labels.size(), above.first_atom);

  // An only child with all its parent's atoms shares the parent's list.
  if (labels.size() > 1 || children.size() != above.atom_count) {
    if (atoms_.size() + children.size() > kMaxListedAtoms) return TooManyMemberships();
    std::exclusive_scan(ends.begin(), ends.end(), starts.begin(), atoms_.size());
    atoms_.resize(atoms_.size() + children.size());
    ends = starts;
    Deal(keys.is_path() ? std::span(listed) : ListOf(above), children.data(), ends.data(),
         atoms_.data());
  } else if (!ends.empty()) {
    ends[0] += above.first_atom;
  }

  if (labels.size() > nodes_.capacity()) nodes_.reserve(nodes_.size() + labels.size());
  for (uint32_t index = 0; index < labels.size(); ++index) {
    Node child{.key = labels[index],
               .parent = parent,
               .frame = above.frame,
               .outer = above.level == level ? above.outer : parent,
               .first_atom = starts[index],
               .atom_count = ends[index] - starts[index],
               .depth = above.depth + 1,
               .level = static_cast<int16_t>(level)};
    if (keys.is_path() && !child.key.is_null()) {
      const PathId path_above = step == 0 ? PathTree::kRoot : above.key.code();
      child.key = Cell::Integer(frame_paths_[level]->Child(path_above, child.key.code()));
      child.frame = size();
    }
    Summarize(child);
    nodes_.push_back(child);
  }
  return {};
}

void GroupTree::Summarize(Node& node) const {
  const bool nests = node.level >= 0 && levels_[node.level]->nests() && !node.key.is_null();
  const std::span<const AtomId> atoms = ListOf(node);
  const auto [row_count, in_baseline] = table_->Count(atoms);
  node.row_count = table_->has_region_keys() ? CountRows(node, {}) : row_count;
  node.in_baseline = in_baseline;
  node.has_frames =
      nests && !std::ranges::all_of(atoms, [&](AtomId atom) { return EndsAt(atom, node); });
}

uint32_t GroupTree::CountRows(const Node& node, Part part) const {
  const Grouping& grouping = table_->GroupingOf(KeyCount(node), Side::kMain, part);
  std::vector<AtomId> scratch;
  const auto atoms = table_->Narrow(ListOf(node), Side::kMain, part, scratch);
  uint32_t count = 0;
  for (const AtomId atom : table_->Renumber(atoms, KeyCount(node), Side::kMain, part, scratch)) {
    count += grouping.rows_in(atom);
  }
  return count;
}

uint32_t GroupTree::CountRows(NodeId id, Part part) const { return CountRows(nodes_[id], part); }

bool GroupTree::HasRowsIn(NodeId id, uint32_t column) const {
  std::vector<AtomId> scratch;
  return !OwnAtomsOf(id, Side::kMain, {.column = column}, scratch).empty() ||
         (sides().size() > 1 &&
          !OwnAtomsOf(id, Side::kBaseline, {.column = column}, scratch).empty());
}

bool GroupTree::EndsAt(AtomId atom, const Node& frame) const {
  const KeyLevel& keys = *levels_[frame.level];
  const PathTree& tree = *keys.meaning().hierarchy.tree;
  const PathId path = keys.value(atom).code();
  if (keys.nests()) return tree.depth(path) == StepOf(frame);
  return tree.label(path) == frame_paths_[frame.level]->label(frame.key.code());
}

std::span<const AtomId> GroupTree::OwnAtomsOf(NodeId id, Side side, Part part,
                                              std::vector<AtomId>& scratch) const {
  const Node& node = nodes_[id];
  const std::span<const AtomId> atoms = table_->Narrow(ListOf(node), side, part, scratch);
  if (!part.self || node.frame == kRootNode) return atoms;
  if (const Node& frame = nodes_[node.frame]; table_->key(frame.level).op == Op::kCallers) {
    // A caller is no row's leaf. For the frame at the top, see Names::ends_at_focus.
    return StepOf(frame) == 1 ? atoms : std::span<const AtomId>();
  }
  CopyToScratch(atoms, scratch);
  std::erase_if(scratch, [&](AtomId atom) { return !EndsAt(atom, nodes_[node.frame]); });
  return scratch;
}

std::span<const AtomId> GroupTree::AtomsOf(NodeId id, Side side, Part part,
                                           std::vector<AtomId>& scratch) const {
  return table_->Renumber(OwnAtomsOf(id, side, part, scratch), KeyCount(nodes_[id]), side, part,
                          scratch);
}

}  // namespace tracepivot
