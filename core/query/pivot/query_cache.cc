#include "core/query/pivot/query_cache.h"

#include <algorithm>

namespace tracepivot {
namespace {

// The table's, its chart's (which ignores the range), and the one to switch back to.
constexpr size_t kMaxTrees = 3;

}  // namespace

Steps QueryCache::GroupingFor(const GroupingSpec& spec, std::shared_ptr<Grouping>& out) {
  std::shared_ptr<const RowSelection> selection;
  for (const auto& tree : trees_) {
    for (const auto& grouping : tree->sides()) {
      if (grouping->selection()->spec() != spec.selection) continue;
      selection = grouping->selection();
      if (grouping->key_exprs() == spec.keys) out = grouping;
    }
  }
  if (out) {
    co_await out->Prepare(spec.aggregates);
    co_return Status();
  }
  if (!selection) {
    const auto fresh = std::make_shared<RowSelection>(spec.selection);
    co_await fresh->Compute(tuning);
    selection = fresh;
  }
  out = std::make_shared<Grouping>(selection, spec.keys, tuning);
  co_await out->Compute(spec.aggregates);
  co_return Status();
}

Steps QueryCache::TreeFor(std::vector<GroupingSpec> sides, std::shared_ptr<GroupTree>& out) {
  if (!tuning.reuse_stages) Clear();
  std::vector<std::shared_ptr<Grouping>> groupings(sides.size());
  for (size_t i = 0; i < sides.size(); ++i) co_await GroupingFor(sides[i], groupings[i]);

  const auto found = std::ranges::find(trees_, groupings, &GroupTree::sides);
  out = found != trees_.end() ? *found : std::make_shared<GroupTree>(groupings);
  std::erase(trees_, out);
  trees_.insert(trees_.begin(), out);
  trees_.resize(std::min(trees_.size(), kMaxTrees));
  co_return Status();
}

}  // namespace tracepivot
