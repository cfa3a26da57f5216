#include "core/query/pivot/atom_table.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace tracepivot {
namespace {

// With no early exit, so that it compares several at once.
bool IsSorted(std::span<const uint32_t> ranks) {
  uint32_t descents = 0;
  for (size_t i = 1; i < ranks.size(); ++i) descents |= ranks[i] < ranks[i - 1] ? 1 : 0;
  return descents == 0;
}

// A counting sort, which keeps the order of atoms that tie. Ranks go up to `last_rank`.
template <typename RankOf>
void SortBy(std::span<AtomId> atoms, uint32_t last_rank, RankOf rank_of) {
  std::vector<uint32_t> next(last_rank + 2);
  for (const AtomId atom : atoms) ++next[rank_of(atom) + 1];
  std::partial_sum(next.begin(), next.end(), next.begin());
  for (const AtomId atom : std::vector(atoms.begin(), atoms.end())) {
    atoms[next[rank_of(atom)]++] = atom;
  }
}

template <typename RankOf>
std::span<const AtomId> WithRank(std::span<const AtomId> atoms, uint32_t rank, RankOf rank_of) {
  return std::ranges::equal_range(atoms, rank, {}, rank_of);
}

}  // namespace

AtomTable::AtomTable(std::vector<GroupingSpec> specs, std::vector<std::shared_ptr<Grouping>> sides,
                     Tuning tuning)
    : specs_(std::move(specs)), sides_(std::move(sides)), tuning_(tuning) {}

bool AtomTable::HasKeysOf(std::span<const GroupingSpec> specs) const {
  return std::ranges::equal(specs_, specs, &GroupingSpec::HasKeysOf);
}

Steps AtomTable::Compute() {
  if (std::ranges::any_of(specs_.front().AllKeys(), IsAboutRegions)) {
    layers_ = std::make_unique<RegionLayers>(specs_, sides_, tuning_);
    co_await layers_->ComputeFinest();
  }
  for (size_t side = 0; side < sides_.size(); ++side) {
    finest_.push_back(layers_ ? &layers_->finest(side) : sides_[side].get());
  }
  main_count_ = finest_.front()->atom_count();
  if (specs_.front().spread) FindColumns();
  for (size_t side = 0; specs_.front().run && side < sides_.size(); ++side) co_await FindRuns(side);
  if (layers_) co_await layers_->ComputeOthers();
  // A grouping drops the aggregates that nobody else holds.
  for (GroupingSpec& spec : specs_) spec.aggregates.clear();
  co_return Status();
}

AtomId AtomTable::size() const {
  return main_count_ + (finest_.size() > 1 ? finest_.back()->atom_count() : 0);
}

std::vector<const AtomKeys*> AtomTable::KeysAt(size_t place) const {
  std::vector<const AtomKeys*> keys;
  for (size_t side = 0; side < sides_.size(); ++side) {
    keys.push_back(layers_ ? &layers_->KeysAt(side, place) : &sides_[side]->keys()[place]);
  }
  return keys;
}

void AtomTable::FindColumns() {
  std::vector<uint32_t> row_counts(size());
  for (AtomId atom = 0; atom < row_counts.size(); ++atom) row_counts[atom] = rows_in(atom);
  spread_ = std::make_unique<Spread>(KeysAt(group_key_count()), row_counts, tuning_);
  if (!layers_) return;
  std::vector<AtomId> merged;
  for (AtomId atom = 0; atom < row_counts.size(); ++atom) {
    if (spread_->columns()[spread_->ColumnOf(atom)].is_other()) merged.push_back(atom);
  }
  layers_->MergeSpreadValues(merged);
}

Steps AtomTable::FindRuns(size_t side) {
  const size_t place = group_key_count() + (spread_ ? 1 : 0);
  const AtomKeys& keys = *KeysAt(place)[side];
  const std::shared_ptr<const RowSelection>& selection = sides_[side]->selection();
  Runs& runs = runs_.emplace_back(selection, specs_[side].run, keys.meaning, tuning_);
  if (has_runs_of_regions()) {
    co_await runs.FindAmong(layers_->ValuesOfRegions(side, place));
  } else if (!layers_ && selection->row_count() == selection->spec().table->row_count()) {
    co_await runs.FindAmong(keys.values);
  } else {
    co_await runs.FindInTable();
  }
  auto& some_atom = some_atom_of_run_.emplace_back(runs.size() + 1);
  run_of_atom_.reserve(size());
  // The atoms of a run mostly lie together.
  for (auto first = keys.places.begin(); first != keys.places.end();) {
    const uint32_t same = *first;
    const auto end = std::find_if(first, keys.places.end(), [=](uint32_t p) { return p != same; });
    const uint32_t run = runs.RunOf(keys.values[same]);
    some_atom[run] = static_cast<AtomId>(run_of_atom_.size());
    run_of_atom_.resize(run_of_atom_.size() + (end - first), run);
    first = end;
  }
  co_return Status();
}

Steps AtomTable::MeasureRuns() {
  if (has_runs_of_regions()) co_return Status();
  for (Runs& runs : runs_) co_await runs.MeasureTimes();
  co_return Status();
}

std::vector<AtomId> AtomTable::AllInOrder() const {
  std::vector<AtomId> atoms(size());
  std::iota(atoms.begin(), atoms.end(), 0);
  for (size_t side = 0; side < sides_.size(); ++side) {
    const AtomId first = side == 0 ? 0 : main_count_;
    const auto own = std::span(atoms).subspan(first, finest_[side]->atom_count());
    if (!runs_.empty() && !IsSorted(runs_of_atoms().subspan(first, own.size()))) {
      SortBy(own, runs_[side].size(), [this](AtomId a) { return RunOf(a); });
    }
    if (spread_) SortBy(own, spread_->size(), [this](AtomId a) { return spread_->ColumnOf(a); });
  }
  return atoms;
}

std::span<const AtomId> AtomTable::Narrow(std::span<const AtomId> atoms, Side side, Part part,
                                          std::vector<AtomId>& scratch) const {
  const auto column_of = [this](AtomId atom) { return spread_->ColumnOf(atom); };
  const auto run_of = [this](AtomId atom) { return RunOf(atom); };
  if (sides_.size() > 1) {
    const auto boundary =
        std::ranges::partition_point(atoms, [this](AtomId atom) { return !IsInBaseline(atom); });
    atoms =
        side == Side::kMain ? std::span(atoms.begin(), boundary) : std::span(boundary, atoms.end());
  }
  if (part.column != kWhole) atoms = WithRank(atoms, part.column, column_of);
  if (part.run == kWhole) return atoms;
  if (!spread_ || part.column != kWhole) return WithRank(atoms, part.run, run_of);

  scratch.clear();
  while (!atoms.empty()) {
    const std::span<const AtomId> cell = WithRank(atoms, column_of(atoms.front()), column_of);
    for (const AtomId atom : WithRank(cell, part.run, run_of)) scratch.push_back(atom);
    atoms = atoms.subspan(cell.size());
  }
  return scratch;
}

std::span<const AtomId> AtomTable::Renumber(std::span<const AtomId> atoms, size_t key_count,
                                            Side side, Part part,
                                            std::vector<AtomId>& scratch) const {
  if (!layers_ && side == Side::kMain) return atoms;
  CopyToScratch(atoms, scratch);
  if (side == Side::kBaseline) {
    const AtomId first = main_count_;  // A copy, which no store can change, lets it use vectors.
    for (AtomId& atom : scratch) atom -= first;
  }
  if (!layers_) return scratch;

  const std::vector<AtomId>& holders = LayerOf(key_count, part).atoms[static_cast<size_t>(side)];
  is_listed_.resize(size());
  size_t count = 0;
  for (const AtomId atom : scratch) {
    if (is_listed_[holders[atom]]) continue;
    is_listed_[holders[atom]] = true;
    scratch[count++] = holders[atom];
  }
  scratch.resize(count);
  for (const AtomId atom : scratch) is_listed_[atom] = false;
  return scratch;
}

Grouping& AtomTable::GroupingOf(size_t key_count, Side side, Part part) const {
  return *(layers_ ? LayerOf(key_count, part).groupings : sides_)[static_cast<size_t>(side)];
}

std::vector<Grouping*> AtomTable::GroupingsOf(Side side) const {
  if (!layers_) return {sides_[static_cast<size_t>(side)].get()};
  std::vector<Grouping*> all;
  for (const auto& layer : layers_->all()) {
    all.push_back(layer->groupings[static_cast<size_t>(side)].get());
  }
  return all;
}

RowContext AtomTable::ContextOf(std::span<const AtomId> atoms, size_t key_count, Side side,
                                Part part) const {
  const Grouping& grouping = GroupingOf(key_count, side, part);
  if (!layers_) return grouping.ContextOf(0);
  std::array<std::optional<AtomId>, 3> examples;
  if (!atoms.empty()) examples[0] = atoms.front();
  if (spread_ && part.column < spread_->size()) {
    examples[1] = spread_->columns()[part.column].some_atom;
  }
  if (part.run != kWhole) examples[2] = some_atom_of_run_[static_cast<size_t>(side)][part.run];
  return grouping.ContextOf(layers_->ClassOf(LayerOf(key_count, part), examples));
}

int64_t AtomTable::RangeLength(std::span<const AtomId> atoms, size_t key_count, Side side,
                               Part part) const {
  const RowContext context = ContextOf(atoms, key_count, side, part);
  if (part.run == kWhole || (layers_ && has_runs_of_regions())) return context.range_length;
  return runs(side)->LengthOf(part.run, context);
}

}  // namespace tracepivot
