#include "core/query/runs/statistics.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace tracepivot {
namespace {

// CriticalT() falls from 12.71 for one degree of freedom towards the normal distribution's 1.96.
constexpr double kBelowCriticalT = 1.95;

// The regularised incomplete beta function I_x(a, b), where x = 1 / (1 + odds). Passing the odds
// keeps both x and 1 - x exact near 0. It uses the continued fraction of DLMF 8.17.22, which
// converges quickly for x < (a + 1) / (a + b + 2), and evaluates it by Lentz's method.
double IncompleteBeta(double a, double b, double odds) {
  constexpr int kMostTerms = 20'000;
  const double x = 1 / (1 + odds);
  double fraction = 1;
  double numerators = 1;
  double denominators = 0;
  for (int n = 1; n < kMostTerms; ++n) {
    const double m = std::floor(n / 2.0);
    const double top = n % 2 == 0 ? m * (b - m) : -(a + m) * (a + b + m);
    const double term = top * x / ((a + n - 1) * (a + n));
    denominators = 1 / (1 + (term * denominators));
    numerators = 1 + (term / numerators);
    fraction *= numerators * denominators;
    if (std::abs((numerators * denominators) - 1) < 1e-15) break;
  }
  const double log_beta = std::lgamma(a) + std::lgamma(b) - std::lgamma(a + b);
  return std::exp((-a * std::log1p(odds)) - (b * std::log1p(1 / odds)) - log_beta) / (a * fraction);
}

struct Difference {
  double standard_error = 0;
  double degrees_of_freedom = 0;
};

Difference DifferenceOf(const Moments& a, const Moments& b) {
  const double of_a = a.Variance() / a.count();
  const double of_b = b.Variance() / b.count();
  // Welch and Satterthwaite's equation, in shares so that no square overflows.
  const double share_a = of_a / (of_a + of_b);
  const double share_b = of_b / (of_a + of_b);
  return {std::sqrt(of_a + of_b),
          1 / ((share_a * share_a / (a.count() - 1.0)) + (share_b * share_b / (b.count() - 1.0)))};
}

}  // namespace

Moments::Moments(std::span<const double> values) {
  Moments all;
  for (const double value : values) {
    if (std::isnan(value)) continue;
    if (all.count_++ == 0) all.first_ = value;
    all.sum_ += value - all.first_;
  }
  const double mean_distance = all.sum_ / std::max(all.count_, 1U);
  for (const double value : values) {
    const double deviation = value - all.first_ - mean_distance;
    if (!std::isnan(value)) all.squared_deviations_ += deviation * deviation;
  }
  *this = all;
}

void Moments::Add(double value, uint32_t times) {
  if (times == 0) return;
  if (count_ == 0) first_ = value;
  const double distance = value - first_;
  if (count_ > 0) {
    const double deviation = distance - (sum_ / count_);
    squared_deviations_ += deviation * deviation * count_ * times / (count_ + times);
  }
  sum_ += distance * times;
  count_ += times;
}

double Moments::Mean() const {
  if (count_ == 0) return NAN;
  return squared_deviations_ == 0 ? first_ : ((first_ * count_) + sum_) / count_;
}

double Moments::Variance() const { return count_ < 2 ? NAN : squared_deviations_ / (count_ - 1); }

double TwoSidedTail(double t, double degrees_of_freedom) {
  const double odds = t * t / degrees_of_freedom;
  if (odds == 0) return 1;
  if (std::isinf(odds)) return 0;
  const double half = degrees_of_freedom / 2;
  const bool is_in_tail = 1 / (1 + odds) < (half + 1) / (half + 2.5);
  return is_in_tail ? IncompleteBeta(half, 0.5, odds) : 1 - IncompleteBeta(0.5, half, 1 / odds);
}

double CriticalT(double degrees_of_freedom) {
  const double half = degrees_of_freedom / 2;
  const double peak_density = std::exp(std::lgamma(half + 0.5) - std::lgamma(half)) /
                              std::sqrt(degrees_of_freedom * std::numbers::pi);
  // Newton's method. As the tail is convex, no step from below goes past the answer.
  // It starts from three terms of Abramowitz and Stegun's 26.7.5, which fall just short.
  double t = 1.9599639 + ((2.37227 + (2.8224 / degrees_of_freedom)) / degrees_of_freedom);
  for (double step = 1; step > 1e-7; t += step) {
    const double density =
        peak_density * std::exp(-(half + 0.5) * std::log1p(t * t / degrees_of_freedom));
    step = (TwoSidedTail(t, degrees_of_freedom) - kSignificanceLevel) / (2 * density);
  }
  return t;
}

double WelchPValue(const Moments& a, const Moments& b) {
  const auto [standard_error, degrees_of_freedom] = DifferenceOf(a, b);
  if (!std::isfinite(standard_error)) return NAN;
  if (standard_error == 0) return a.Mean() == b.Mean() ? 1 : 0;
  return TwoSidedTail((a.Mean() - b.Mean()) / standard_error, degrees_of_freedom);
}

double WelchPValueIfSmall(const Moments& a, const Moments& b) {
  const double standard_error = DifferenceOf(a, b).standard_error;
  const bool is_near = std::abs(a.Mean() - b.Mean()) < kBelowCriticalT * standard_error;
  return is_near && std::isfinite(standard_error) ? 1 : WelchPValue(a, b);
}

double WelchMargin(const Moments& a, const Moments& b) {
  const auto [standard_error, degrees_of_freedom] = DifferenceOf(a, b);
  if (!std::isfinite(standard_error)) return NAN;
  return standard_error == 0 ? 0 : standard_error * CriticalT(degrees_of_freedom);
}

double LargestDiscovery(std::vector<double> p_values) {
  const auto tests = static_cast<double>(p_values.size());
  std::erase_if(p_values, [](double p) { return p > kSignificanceLevel; });
  std::sort(p_values.begin(), p_values.end());
  for (size_t rank = p_values.size(); rank > 0; --rank) {
    const double p = p_values[rank - 1];
    if (p <= kSignificanceLevel * static_cast<double>(rank) / tests) return p;
  }
  return -1;
}

}  // namespace tracepivot
