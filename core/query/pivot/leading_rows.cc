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
  const uint64_t last_place = last_place_;
  // Soon most batches have no candidate, which one vectorised comparison tells.
  if (!absolute && last_place != kLastPlace) {
    const auto ascending = descending ? kLastPlace - 1 - last_place : last_place;
    const auto bound = static_cast<int64_t>(ascending - INT64_MAX);
    const int64_t negative_flip = is_real ? INT64_MAX : 0;
    const int64_t direction_flip = descending ? -1 : 0;
    int64_t found = 0;
    for (size_t i = 0; i < rows.size(); ++i) {
      const int64_t bits = cells[i].integer();
      const int64_t value = bits ^ ((bits >> 63) & negative_flip) ^ direction_flip;
      found += value <= (bound ^ direction_flip) ? 1 : 0;
    }
    if (found == 0) return true;
  }
  for (size_t i = 0; i < rows.size(); ++i) {
    uint64_t place = kLastPlace;
    if (!cells[i].is_null()) {
      int64_t value = cells[i].integer();
      if (absolute && value < 0) value = is_real ? value & INT64_MAX : -value;
      place = PlaceOf(is_real ? FlipIfNegative(value) : value, descending);
    }
    if (place <= last_place) [[unlikely]] {
      candidates_.push_back({place, rows[i]});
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
  last_place_ = places[wanted_ - 1];
  std::erase_if(candidates_, [this](const Candidate& other) { return other.place > last_place_; });
}

std::vector<RowId> LeadingRows::Finish() {
  Narrow();
  std::vector<RowId> rows(candidates_.size());
  std::ranges::transform(candidates_, rows.begin(), &Candidate::row);
  return rows;
}

}  // namespace tracepivot
