#include "core/query/pivot/grouping.h"

#include <utility>

#include "core/query/pivot/key_coders.h"

namespace tracepivot {
namespace {

// Codes are dense, so an array by code is never wasted. Plain integers may be sparse.
constexpr uint32_t kMaxDirectCode = 1 << 26;
constexpr uint32_t kMaxDirectInteger = 1 << 20;

// Past this many, those that no view uses any more are dropped.
constexpr size_t kKeptAccumulators = 32;

class AtomCoder {
 public:
  AtomCoder(const std::vector<AtomKeys>& keys, bool direct)
      : pairs_(keys.size(), PairCoder(direct)) {
    for (const AtomKeys& key : keys) {
      const bool is_code = key.meaning.type == kTextType || key.meaning.type == kPathType;
      const uint32_t limit = is_code ? kMaxDirectCode : kMaxDirectInteger;
      values_.emplace_back(direct ? limit : 0);
    }
  }

  // Call it for each level in turn. `ids` ends up as the atoms.
  void Code(size_t level, const Vector& values, std::span<uint32_t> ids) {
    const std::span cells(values.data(), values.size());
    if (level == 0) return values_[0].Code(cells, ids.data());
    inner_.resize(ids.size());
    values_[level].Code(cells, inner_.data());
    pairs_[level].Code(ids, CountAt(level - 1), inner_.data(), values_[level].size());
  }

  [[nodiscard]] uint32_t atom_count() const { return CountAt(values_.size() - 1); }

  void ListKeys(std::vector<AtomKeys>& keys) const {
    for (AtomKeys& key : keys) key.values.resize(atom_count());
    for (AtomId atom = 0; atom < atom_count(); ++atom) {
      uint32_t id = atom;
      for (size_t level = keys.size() - 1; level > 0; --level) {
        keys[level].values[atom] = values_[level].value(pairs_[level].inner(id));
        id = pairs_[level].outer(id);
      }
      keys[0].values[atom] = values_[0].value(id);
    }
  }

 private:
  [[nodiscard]] uint32_t CountAt(size_t level) const {
    return level == 0 ? values_[0].size() : pairs_[level].size();
  }

  std::vector<ValueCoder> values_;
  std::vector<PairCoder> pairs_;  // Of the levels above, with this level. The first is unused.
  std::vector<uint32_t> inner_;
};

}  // namespace

Grouping::Grouping(std::shared_ptr<const RowSelection> selection, std::vector<ExprPtr> keys,
                   Tuning tuning)
    : selection_(std::move(selection)), key_exprs_(std::move(keys)), tuning_(tuning) {
  for (const ExprPtr& key : key_exprs_) keys_.push_back({key->meaning});
}

Steps Grouping::Compute() {
  rows_in_atom_ = {static_cast<uint32_t>(selection_->rows().size())};
  for (bool finished = keys_.empty(); !finished;) co_await AssignAtoms(finished);
  co_return Status();
}

Steps Grouping::AssignAtoms(bool& finished) {
  const RowBatch rows = selection_->rows();
  AtomCoder coder(keys_, tuning_.direct_arrays);
  atoms_.clear();
  atoms_.reserve(rows.size());
  rows_in_atom_.clear();
  for (size_t first = 0; first < rows.size(); first += tuning_.batch_size) {
    const RowDomain batch(rows.Slice(first, tuning_.batch_size), selection_->spec().context);
    atoms_.resize(first + batch.size());
    const std::span<AtomId> atoms = std::span(atoms_).subspan(first);
    for (size_t level = 0; level < keys_.size(); ++level) {
      Vector values = Evaluate(key_exprs_[level], batch);
      bool& is_real = keys_[level].meaning.type.is_real;
      if (is_real) values.ConvertToReal();
      if (values.has_wide()) {
        is_real = true;
        co_return Status();
      }
      coder.Code(level, values, atoms);
    }
    rows_in_atom_.resize(coder.atom_count());
    uint32_t* counts = rows_in_atom_.data();
    for (const AtomId atom : atoms) ++counts[atom];
    co_yield kPause;
  }
  coder.ListKeys(keys_);
  finished = true;
  co_return Status();
}

Accumulator* Grouping::Find(const Expr& aggregate) {
  for (const Accumulated& entry : accumulated_) {
    if (SharesState(*entry.aggregate, aggregate)) return entry.accumulator.get();
  }
  return nullptr;
}

Steps Grouping::Prepare(ExprPtr aggregate) {
  if (Find(*aggregate) != nullptr) co_return Status();
  std::unique_ptr<Accumulator> accumulator;
  if (aggregate->args.empty()) {
    accumulator = MakeRowCounts(rows_in_atom_);
  } else {
    const RowsToAdd all{selection_->rows(), atoms_, selection_->spec().context};
    co_await Accumulate(*aggregate, {&all, 1}, atom_count(), tuning_, accumulator);
  }
  if (accumulated_.size() >= kKeptAccumulators) {
    std::erase_if(accumulated_,
                  [](const Accumulated& old) { return old.aggregate.use_count() == 1; });
  }
  accumulated_.push_back({std::move(aggregate), std::move(accumulator)});
  co_return Status();
}

Accumulator& Grouping::AccumulatorFor(const ExprPtr& aggregate) {
  if (Find(*aggregate) == nullptr) TP_CHECK(Prepare(aggregate).RunToEnd());
  return *Find(*aggregate);
}

}  // namespace tracepivot
