#include "core/query/pivot/grouping.h"

#include <algorithm>
#include <utility>

namespace tracepivot {
namespace {

// Past this many, those that no view uses any more are dropped.
constexpr size_t kKeptAccumulators = 32;

// A streak costs a pass over all the combinations of the other keys. Each of its rows saves about
// as much as so many of those cost.
constexpr size_t kOuterIdsForEachRow = 4;
// The batches in a stretch of streaks: enough to cut few, while their atoms stay in the cache.
constexpr size_t kStreakBatches = 32;

}  // namespace

Grouping::Grouping(std::shared_ptr<const RowSelection> selection, std::vector<ExprPtr> keys,
                   Tuning tuning, std::unique_ptr<const RowsByClass> by_class)
    : selection_(std::move(selection)),
      key_exprs_(std::move(keys)),
      tuning_(tuning),
      by_class_(std::move(by_class)) {
  for (const ExprPtr& key : key_exprs_) keys_.push_back({key->meaning});
  if (by_class_) keys_.push_back({{kIdType}});
}

Steps Grouping::Compute(std::vector<ExprPtr> aggregates) {
  while (!coder_) co_await FindAtoms(StartMissing(aggregates));
  co_await Prepare(std::move(aggregates));
  co_return Status();
}

Steps Grouping::FindAtoms(Accumulation accumulation) {
  coder_ = std::make_unique<AtomCoder>(keys_, tuning_.direct_arrays);
  rows_in_atom_.assign(coder_->atom_count(), 0);
  std::vector<AtomId> atoms;
  size_t length = tuning_.batch_size;
  for (Stretch stretch; Advance(stretch, length);) {
    atoms.resize(stretch.rows.size());
    bool met_streak = false;
    if (const auto outgrown = AddRows(stretch, atoms, met_streak)) {
      keys_[*outgrown].meaning.type.is_real = true;
      coder_.reset();
      co_return Status();
    }
    accumulation.Add(stretch.rows, ContextFor(stretch), atoms, atom_count());
    // A streak touches only its own atoms, however many there are in all.
    length = met_streak ? std::max(accumulation.StretchFor(coder_->outer_count()),
                                   kStreakBatches * tuning_.batch_size)
                        : accumulation.StretchFor(atom_count());
    co_yield kPause;
  }
  coder_->ListKeys(keys_);
  accumulation.EndPass(atom_count(), accumulated_);
  co_return Status();
}

std::optional<size_t> Grouping::AddRows(const Stretch& stretch, std::span<AtomId> atoms,
                                        bool& met_streak) {
  bool missed_before = false;
  for (size_t done = 0; done < atoms.size();) {
    const size_t streak = StreakLength(stretch.rows.Slice(done, atoms.size()));
    // One miss may be the end of a run, or a small file. After two, it stops looking.
    const size_t without = missed_before ? atoms.size() : tuning_.batch_size;
    const RowBatch rows = stretch.rows.Slice(done, streak > 0 ? streak : without);
    const std::span<AtomId> own = atoms.subspan(done, rows.size());
    const size_t levels = keys_.size() - (streak > 0 ? 1 : 0);
    if (const auto outgrown = CodeRows(rows, stretch.region_class, levels, own)) return outgrown;
    if (streak > 0) {
      const RowDomain first_row(rows.Slice(0, 1), selection_->context());
      coder_->CodeStreak(KeysOf(first_row, stretch.region_class, levels)[0], own, rows_in_atom_);
      met_streak = true;
    } else {
      CountRows(own, coder_->atom_count(), rows_in_atom_);
    }
    missed_before = streak == 0;
    done += rows.size();
  }
  return std::nullopt;
}

size_t Grouping::StreakLength(RowBatch rows) const {
  if (!tuning_.streaks || by_class_ || keys_.size() < 2) return 0;
  if (key_exprs_.back()->op != Op::kColumn) return 0;
  const size_t in_table =
      key_exprs_.back()->projection->StreakLength(rows[0], rows[rows.size() - 1] - rows[0] + 1);
  const size_t count = rows.is_run() ? in_table
                                     : std::ranges::lower_bound(rows.list(), rows[0] + in_table) -
                                           rows.list().begin();
  const size_t passed_over = std::max<size_t>(coder_->outer_count(), tuning_.batch_size);
  return count * kOuterIdsForEachRow >= passed_over ? count : 0;
}

RowContext Grouping::ContextOf(uint32_t region_class) const {
  if (!by_class_) return selection_->context();
  const ReadContext& read = selection_->context().read;
  const RegionCover& cover = by_class_->cover();
  return {read, cover.Length(region_class, read.range.value_or(kAllTime)), &cover, region_class};
}

RowContext Grouping::ContextFor(const Stretch& stretch) const {
  return by_class_ ? ContextOf(stretch.region_class) : selection_->ContextFor(stretch.rows);
}

bool Grouping::Advance(Stretch& stretch, size_t most_rows) const {
  if (!by_class_) {
    stretch.rows = selection_->NextRows(stretch.next, most_rows, stretch.room);
    return stretch.rows.size() > 0;
  }
  for (; stretch.region_class < by_class_->class_count();
       ++stretch.region_class, stretch.next = 0) {
    stretch.rows = by_class_->rows(stretch.region_class).Slice(stretch.next, most_rows);
    stretch.next += stretch.rows.size();
    if (stretch.rows.size() > 0) return true;
  }
  return false;
}

Vector Grouping::KeysOf(const RowDomain& batch, uint32_t region_class, size_t level) const {
  Vector values = level < key_exprs_.size()
                      ? Evaluate(key_exprs_[level], batch)
                      : Vector(batch.size(), false, Cell::Integer(region_class));
  if (keys_[level].meaning.type.is_real) values.ConvertToReal();
  return values;
}

// Keys see the view's whole time, so a row has the same keys in every class.
std::optional<size_t> Grouping::CodeRows(RowBatch rows, uint32_t region_class, size_t level_count,
                                         std::span<AtomId> atoms) const {
  for (size_t first = 0; first < rows.size(); first += tuning_.batch_size) {
    const RowDomain batch(rows.Slice(first, tuning_.batch_size), selection_->context());
    for (size_t level = 0; level < level_count; ++level) {
      const Vector values = KeysOf(batch, region_class, level);
      if (values.has_wide()) return level;
      coder_->Code(level, values, atoms.subspan(first, batch.size()));
    }
  }
  return std::nullopt;
}

std::vector<AtomId> Grouping::AtomsOf(RowBatch rows, uint32_t region_class) const {
  std::vector<AtomId> atoms(rows.size());
  TP_CHECK(!CodeRows(rows, region_class, keys_.size(), atoms));
  return atoms;
}

std::vector<AtomId> Grouping::AtomsHolding(const Grouping& finer,
                                           std::span<const uint32_t> classes) const {
  std::vector<AtomId> atoms(finer.atom_count());
  for (size_t level = 0; level < keys_.size(); ++level) {
    Vector values = Vector::Unfilled(atoms.size(), false);
    for (AtomId atom = 0; atom < atoms.size(); ++atom) {
      values[atom] = level < key_exprs_.size() ? finer.keys_[level].value(atom)
                                               : Cell::Integer(classes[finer.ClassOf(atom)]);
    }
    coder_->Code(level, values, atoms);
  }
  TP_CHECK(coder_->atom_count() == atom_count());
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
  while (accumulation.needs_pass()) {
    const size_t length = accumulation.StretchFor(atom_count());
    for (Stretch stretch; Advance(stretch, length);) {
      accumulation.Add(stretch.rows, ContextFor(stretch),
                       AtomsOf(stretch.rows, stretch.region_class), atom_count());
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
