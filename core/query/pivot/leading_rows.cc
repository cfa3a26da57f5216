#include "core/query/pivot/leading_rows.h"

#include <algorithm>

namespace tracepivot {
namespace {

// For each row that is wanted, how many may tie with the last of them.
constexpr size_t kSlack = 8;

}  // namespace

LeadingRows::LeadingRows(const SortKey& key, uint32_t wanted)
    : key_(key), wanted_(std::max(wanted, 1U)) {}

bool LeadingRows::Add(const Vector& values, RowBatch rows) {
  if (values.has_wide()) return false;
  // Soon most blocks have no candidate.
  const bool can_skip = !key_.absolute && last_.place != kLastPlace;
  for (size_t first = 0; first < rows.size(); first += Vector::kBlock) {
    if (can_skip) first = values.SkipShortOf(last_.value, key_.descending, first);
    for (size_t i = first; i < std::min(first + Vector::kBlock, rows.size()); ++i) {
      const uint64_t place = PlaceOfCell(values[i], values.is_real());
      if (place <= last_.place) candidates_.push_back({place, values[i], rows[i]});
    }
  }
  if (candidates_.size() < narrow_at_) return true;
  Narrow();
  narrow_at_ = 2 * candidates_.size();
  return candidates_.size() < kSlack * wanted_;
}

uint64_t LeadingRows::PlaceOfCell(Cell cell, bool is_real) const {
  if (cell.is_null()) return kLastPlace;
  int64_t value = cell.integer();
  if (key_.absolute && value < 0) value = is_real ? value & INT64_MAX : -value;
  return PlaceOf(FlipIfNegative(value, is_real), key_.descending);
}

void LeadingRows::Narrow() {
  if (candidates_.size() <= wanted_) return;
  std::vector<uint64_t> places(candidates_.size());
  std::ranges::transform(candidates_, places.begin(), &Candidate::place);
  std::nth_element(places.begin(), places.begin() + wanted_ - 1, places.end());
  last_ = *std::ranges::find(candidates_, places[wanted_ - 1], &Candidate::place);
  std::erase_if(candidates_, [this](const Candidate& other) { return other.place > last_.place; });
}

std::vector<RowId> LeadingRows::Finish() {
  Narrow();
  std::vector<RowId> rows(candidates_.size());
  std::ranges::transform(candidates_, rows.begin(), &Candidate::row);
  return rows;
}

}  // namespace tracepivot
