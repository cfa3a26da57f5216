// The statistics behind `p_value` and `significant`. They know nothing of pivots.

#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace tracepivot {

// The chance of a false discovery that `significant` accepts, and of a change outside its margin.
inline constexpr double kSignificanceLevel = 0.05;

// The mean and variance of a sample. Each is NaN if there are too few values for it.
class Moments {
 public:
  Moments() = default;
  // It leaves out NaN.
  explicit Moments(std::span<const double> values);

  // `times` adds the same value several times.
  void Add(double value, uint32_t times = 1);

  [[nodiscard]] uint32_t count() const { return count_; }
  [[nodiscard]] double Mean() const;
  [[nodiscard]] double Variance() const;

 private:
  uint32_t count_ = 0;
  // Values are kept as distances from the first, so that equal ones have no variance at all.
  double first_ = 0;
  double sum_ = 0;
  double squared_deviations_ = 0;
};

// The chance that Student's t lies at least this far from zero, on either side.
double TwoSidedTail(double t, double degrees_of_freedom);
// The t whose two-sided tail is kSignificanceLevel. It needs at least one degree of freedom.
double CriticalT(double degrees_of_freedom);

// Welch's test, which does not assume equal variances. NaN if a sample has fewer than two values.
double WelchPValue(const Moments& a, const Moments& b);
// The same, or 1 where it is plainly above kSignificanceLevel, which is far quicker to see.
double WelchPValueIfSmall(const Moments& a, const Moments& b);
// Half the width of the confidence interval of the difference between the means.
double WelchMargin(const Moments& a, const Moments& b);

// The largest of the p-values that Benjamini and Hochberg's procedure accepts, or -1.
double LargestDiscovery(std::vector<double> p_values);

}  // namespace tracepivot
