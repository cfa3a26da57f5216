#include "core/query/pivot/row_list.h"

#include <algorithm>
#include <utility>

namespace tracepivot {

Steps PrepareScopes(GroupTree& tree, ExprPtr expr) {
  if (expr->op == Op::kTotal || expr->op == Op::kParent) {
    co_await tree.Prepare(expr);
  } else if (expr->op != Op::kAggregate && expr->op != Op::kBaseline) {
    for (const ExprPtr& arg : expr->args) co_await PrepareScopes(tree, arg);
  }
  co_return Status();
}

Vector RowList::Evaluate(const ExprPtr& expr, RowBatch rows) const {
  const RowContext& context = tree_->main().selection()->spec().context;
  return tracepivot::Evaluate(expr, RowDomain(rows, context, tree_.get(), group_));
}

Steps RowList::Gather(const ExprPtr& having, Tuning tuning) {
  const Grouping& grouping = tree_->main();
  rows_ = grouping.selection()->rows();
  if (group_ == kRootNode && !having) co_return Status();

  std::vector<uint8_t> inside(grouping.atom_count());
  std::vector<AtomId> scratch;
  for (const AtomId atom : tree_->AtomsOf(group_, Side::kMain, false, scratch)) inside[atom] = 1;
  if (having) co_await PrepareScopes(*tree_, having);
  for (size_t first = 0; first < rows_.size(); first += tuning.batch_size) {
    const RowBatch batch = rows_.Slice(first, tuning.batch_size);
    const Vector passes = having ? Evaluate(having, batch) : Vector();
    for (size_t i = 0; i < batch.size(); ++i) {
      if (inside[grouping.atom_at(first + i)] == 0) continue;
      if (!having || passes[i].is_true()) own_rows_.push_back(batch[i]);
    }
    co_yield kPause;
  }
  rows_ = RowBatch(own_rows_);
  co_return Status();
}

Steps RowList::Compute(ExprPtr having, std::vector<SortTerm> sort, Tuning tuning) {
  co_await Gather(having, tuning);
  std::erase_if(sort, [](const SortTerm& term) { return term.level.has_value(); });
  if (sort.empty()) co_return Status();

  std::vector<SortKey> keys;
  for (const SortTerm& term : sort) {
    keys.push_back({term.value->meaning, term.descending, term.absolute});
    co_await PrepareScopes(*tree_, term.value);
  }
  Ordering& order = order_.emplace(std::move(keys), size(), tuning);
  for (size_t first = 0; first < size(); first += tuning.batch_size) {
    std::vector<Vector> values;
    for (const SortTerm& term : sort) {
      values.push_back(Evaluate(term.value, rows_.Slice(first, tuning.batch_size)));
    }
    order.Add(std::move(values));
    co_yield kPause;
  }
  order.FinishAdding();
  co_return Status();
}

std::vector<RowId> RowList::Read(uint32_t first, uint32_t count) {
  if (order_) order_->Settle(first, first + count);
  std::vector<RowId> rows(count);
  for (uint32_t i = 0; i < count; ++i) rows[i] = rows_[order_ ? (*order_)[first + i] : first + i];
  return rows;
}

}  // namespace tracepivot
