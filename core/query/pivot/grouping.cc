#include "core/query/pivot/grouping.h"

#include <algorithm>
#include <utility>

namespace tracepivot {
namespace {

// Past this many, those that no view uses any more are dropped.
constexpr size_t kKeptAccumulators = 32;

}  // namespace

Grouping::Grouping(std::shared_ptr<const RowSelection> selection, std::vector<ExprPtr> keys,
                   Tuning tuning)
    : selection_(std::move(selection)), key_exprs_(std::move(keys)), tuning_(tuning) {
  for (const ExprPtr& key : key_exprs_) keys_.push_back({key->meaning});
}

Steps Grouping::Compute(std::vector<ExprPtr> aggregates) {
  while (!coder_) co_await FindAtoms(StartMissing(aggregates));
  co_await Prepare(std::move(aggregates));
  co_return Status();
}

Steps Grouping::FindAtoms(Accumulation accumulation) {
  const RowBatch rows = selection_->rows();
  coder_ = std::make_unique<AtomCoder>(keys_, tuning_.direct_arrays);
  rows_in_atom_.assign(coder_->atom_count(), 0);
  std::vector<AtomId> atoms;
  for (size_t first = 0; first < rows.size(); first += atoms.size()) {
    const RowBatch stretch = rows.Slice(first, accumulation.StretchFor(atom_count()));
    atoms.resize(stretch.size());
    if (const std::optional<size_t> outgrown = CodeRows(stretch, atoms)) {
      keys_[*outgrown].meaning.type.is_real = true;
      coder_.reset();
      co_return Status();
    }
    CountRows(atoms, coder_->atom_count(), rows_in_atom_);
    accumulation.Add(stretch, selection_->ContextFor(stretch), atoms, atom_count());
    co_yield kPause;
  }
  coder_->ListKeys(keys_);
  accumulation.EndPass(atom_count(), accumulated_);
  co_return Status();
}

std::optional<size_t> Grouping::CodeRows(RowBatch rows, std::span<AtomId> atoms) const {
  for (size_t first = 0; first < rows.size(); first += tuning_.batch_size) {
    const RowDomain batch(rows.Slice(first, tuning_.batch_size), selection_->spec().context);
    for (size_t level = 0; level < keys_.size(); ++level) {
      Vector values = Evaluate(key_exprs_[level], batch);
      if (keys_[level].meaning.type.is_real) values.ConvertToReal();
      if (values.has_wide()) return level;
      coder_->Code(level, values, atoms.subspan(first, batch.size()));
    }
  }
  return std::nullopt;
}

std::vector<AtomId> Grouping::AtomsOf(RowBatch rows) const {
  std::vector<AtomId> atoms(rows.size());
  TP_CHECK(!CodeRows(rows, atoms));
  return atoms;
}

Accumulation Grouping::StartMissing(std::span<const ExprPtr> aggregates) const {
  Accumulation accumulation(rows_in_atom_, tuning_);
  for (const ExprPtr& aggregate : aggregates) {
    const bool counts_rows = aggregate->args.empty();
    if (!counts_rows && FindAccumulator(accumulated_, *aggregate) == nullptr) {
      accumulation.Include(aggregate);
    }
  }
  return accumulation;
}

Steps Grouping::Prepare(std::vector<ExprPtr> aggregates) {
  if (accumulated_.size() >= kKeptAccumulators) {
    std::erase_if(accumulated_, [&aggregates](const Accumulated& old) {
      const auto is_served = [&old](const ExprPtr& wanted) {
        return SharesState(*old.aggregate, *wanted);
      };
      return old.aggregate.use_count() == 1 && std::ranges::none_of(aggregates, is_served);
    });
  }
  Accumulation accumulation = StartMissing(aggregates);
  const RowBatch rows = selection_->rows();
  while (accumulation.needs_pass()) {
    const size_t length = accumulation.StretchFor(atom_count());
    for (size_t first = 0; first < rows.size(); first += length) {
      const RowBatch stretch = rows.Slice(first, length);
      accumulation.Add(stretch, selection_->ContextFor(stretch), AtomsOf(stretch), atom_count());
      co_yield kPause;
    }
    accumulation.EndPass(atom_count(), accumulated_);
  }
  co_return Status();
}

Accumulator& Grouping::AccumulatorFor(const ExprPtr& aggregate) {
  if (Accumulator* known = FindAccumulator(accumulated_, *aggregate)) return *known;
  if (aggregate->args.empty()) {
    const AccumulatorShape shape{*aggregate, false, std::nullopt, rows_in_atom_, tuning_};
    accumulated_.push_back({aggregate, MakeSummingAccumulator(shape)});
  } else {
    TP_CHECK(Prepare({aggregate}).RunToEnd());
  }
  return *FindAccumulator(accumulated_, *aggregate);
}

}  // namespace tracepivot
