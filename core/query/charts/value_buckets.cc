#include "core/query/charts/value_buckets.h"

#include <algorithm>
#include <cmath>

#include "core/base/numbers.h"
#include "core/base/strings.h"

namespace tracepivot {
namespace {

// As a formula reads "126e-2", which multiplying might miss by a bit.
double Decimal(int64_t digits, int exponent) {
  return ParseReal(Concat(digits, "e", exponent)).value_or(0);
}

int64_t FloorOfQuotient(int64_t value, int64_t divisor) {
  return (value / divisor) - (value % divisor < 0 ? 1 : 0);
}

}  // namespace

void ValueExtent::AddDigits(const ValueExtent& digits, double divisor) {
  has_null = has_null || digits.has_null;
  if (digits.is_empty()) return;
  for (const int64_t extreme :
       {digits.least, std::min(digits.least_positive, digits.most), digits.most}) {
    const Cell real = (Number(extreme) / divisor).cell();
    Widen({&real, 1});
  }
  sampled_sum += digits.sampled_sum / divisor;
  sampled_count += digits.sampled_count;
}

double ValueExtent::magnitude() const {
  if (is_empty()) return 0;
  return std::max(-ValueOf(least, is_real).ToDouble(), ValueOf(most, is_real).ToDouble());
}

bool ValueExtent::HasLongTail() const {
  if (least < 0 || most <= 0) return false;
  return magnitude() >= 100 * ValueOf(least_positive, is_real).ToDouble() &&
         magnitude() * sampled_count > 8 * sampled_sum;
}

ValueBuckets::ValueBuckets(const ValueExtent& extent, uint32_t wanted, bool is_logarithmic)
    : is_real_(extent.is_real),
      has_null_(extent.has_null),
      is_logarithmic_(is_logarithmic && extent.most > 0) {
  if (extent.is_empty()) {
    edges_ = {0};
  } else if (is_logarithmic_) {
    AddLogarithmicEdges(extent, wanted);
    PrepareGuesses();
  } else {
    AddLinearEdges(extent, wanted);
  }
}

void ValueBuckets::AddEdge(int64_t ordinal, int64_t least) {
  if (ordinal <= least) edges_.clear();
  if (edges_.empty() || ordinal > edges_.back()) edges_.push_back(ordinal);
}

void ValueBuckets::AddLinearEdges(const ValueExtent& extent, uint32_t wanted) {
  const Number least = ValueOf(extent.least, is_real_);
  const double range = (ValueOf(extent.most, is_real_) - least).ToDouble();
  const double finest = is_real_ ? std::max(extent.magnitude() * 1e-12, 1 / kMaxReal) : 1;
  const double spanned = range > 0 || !is_real_ ? range : std::max(extent.magnitude(), 1.0);
  // The step is 1, 2 or 5 times a power of ten.
  const double needed = std::max(spanned / wanted, finest);
  const int exponent = static_cast<int>(std::floor(std::log10(needed)));
  int64_t factor = 10;
  for (const int64_t smaller : {5, 2, 1}) {
    if (Decimal(smaller, exponent) >= needed) factor = smaller;
  }
  const double step = Decimal(factor, exponent);

  int64_t index = is_real_ ? static_cast<int64_t>(std::floor(least.ToDouble() / step)) - 1
                           : FloorOfQuotient(extent.least, static_cast<int64_t>(step));
  for (; edges_.empty() || edges_.back() <= extent.most; ++index) {
    AddEdge(is_real_ ? OrdinalOf(Cell::Real(Decimal(index * factor, exponent)), true)
                     : index * static_cast<int64_t>(step),
            extent.least);
  }
}

void ValueBuckets::AddLogarithmicEdges(const ValueExtent& extent, uint32_t wanted) {
  const double low = std::max(std::log10(ValueOf(extent.least_positive, is_real_).ToDouble()),
                              -std::log10(kMaxReal));
  const double decades = std::log10(ValueOf(extent.most, is_real_).ToDouble()) - low;
  int64_t per_decade = 1;
  for (const int64_t finer : {2, 5, 10, 20, 50}) {
    if (decades * static_cast<double>(finer) <= wanted) per_decade = finer;
  }
  const int64_t stride = per_decade > 1 ? 1 : std::llround(std::ceil(decades / wanted));

  const auto steps = static_cast<double>(per_decade);
  for (int64_t index = std::llround(std::floor(low * steps)) - 1;
       edges_.empty() || edges_.back() <= extent.most; index += stride) {
    // To three digits: 1, 1.26, 1.58, 2, 2.51...
    const int64_t decade = FloorOfQuotient(index, per_decade);
    const double digits =
        std::pow(10, 2 + (static_cast<double>(index - (decade * per_decade)) / steps));
    const double edge =
        Decimal(std::llround(digits), static_cast<int>(std::min<int64_t>(decade, 304)) - 2);
    AddEdge(is_real_ ? OrdinalOf(Cell::Real(edge), true)
                     : static_cast<int64_t>(std::min(std::ceil(edge), 2 * kMaxInteger)),
            extent.least_positive);
  }
  if (extent.least < edges_.front()) edges_.insert(edges_.begin(), extent.least);
}

void ValueBuckets::PrepareGuesses() {
  first_leading_bits_ = LeadingBits(edge(1).ToDouble()) - 1;
  for (uint32_t bucket = 0; bucket < size(); ++bucket) {
    guesses_.resize(LeadingBits(edge(bucket + 1).ToDouble()) - first_leading_bits_ + 1,
                    static_cast<uint16_t>(bucket));
  }
}

double ValueBuckets::PlaceOf(Number value) const {
  size_t bucket = 0;
  while (bucket + 1 < size() && edge(bucket + 1) <= value) ++bucket;
  const Number low = edge(bucket);
  const Number high = edge(bucket + 1);
  double part = ((value - low) / (high - low)).ToDouble();
  if (is_logarithmic_ && low > 0) {
    part = std::log((value / low).ToDouble()) / std::log((high / low).ToDouble());
  }
  // A bucket of one whole number stands for that number, so it is marked in its middle.
  if (!is_real_ && high - low == 1) part += 0.5;
  return static_cast<double>(bucket) + part;
}

}  // namespace tracepivot
