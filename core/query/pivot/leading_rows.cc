#include "core/query/pivot/leading_rows.h"

#include <algorithm>

namespace tracepivot {
namespace {

// For each row that is wanted, how many candidates may gather before they are narrowed down.
constexpr size_t kSlack = 16;

}  // namespace

LeadingRows::LeadingRows(const SortKey& key, uint32_t wanted)
    : key_(key), wanted_(std::max(wanted, 1U)) {}

bool LeadingRows::Add(const Vector& values, RowBatch rows) {
  if (values.has_wide()) return false;
  const Cell* cells = values.data();
  const bool is_real = values.is_real();
  const bool absolute = key_.absolute;
  const bool descending = key_.descending;
  const uint64_t last_place = last_.place;
  // Soon most batches have no candidate.
  if (!absolute && last_place != kLastPlace && !values.MayReach(last_.value, descending))
    return true;
  for (size_t i = 0; i < rows.size(); ++i) {
    uint64_t place = kLastPlace;
    if (!cells[i].is_null()) {
      int64_t value = cells[i].integer();
      if (absolute && value < 0) value = is_real ? value & INT64_MAX : -value;
      place = PlaceOf(FlipIfNegative(value, is_real), descending);
    }
    if (place <= last_place) [[unlikely]] {
      candidates_.push_back({place, cells[i], rows[i]});
    }
  }
  if (candidates_.size() < kSlack * wanted_) return true;
  Narrow();
  return candidates_.size() < kSlack * wanted_ / 2;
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
