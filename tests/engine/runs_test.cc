// The statistics of repeated runs: their values beside SciPy's, and how often they are right.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

#include "core/query/runs/statistics.h"
#include "tests/engine/opened.h"
#include "tests/engine/shell.h"

namespace tracepivot::test {
namespace {

// The expected values are from SciPy 1.10.1: 2 * stats.t.sf(t, degrees), and its inverse at 0.05.
TEST(StudentsT, HasScipysTails) {
  struct Case {
    double t, degrees, tail;
  };
  for (const auto [t, degrees, tail] : std::initializer_list<Case>{
           {0.01, 1, 0.9936340144701835},      {12, 1, 0.05292935211917974},
           {1e6, 1, 6.366197723673691e-07},    {1, 1.37, 0.46119079723554546},
           {35, 1.37, 0.00546094373751365},    {1e6, 1.37, 4.294126025504592e-09},
           {2.5, 2, 0.1296117202215108},       {1e6, 2, 9.999999999985001e-13},
           {2.5, 4.5, 0.05990568650220054},    {35, 4.5, 1.1743148218529897e-06},
           {1, 8, 0.34659350708733416},        {12, 8, 2.14386674768877e-06},
           {1e6, 8, 1.119999999967737e-45},    {2.5, 30, 0.018115649068066706},
           {1e6, 30, 2.0729069296088535e-159}, {0.01, 98, 0.9920416162911255},
           {35, 98, 3.429490551236122e-57},    {2.5, 1e4, 0.012435219550583696},
           {35, 1e4, 2.8239189174340663e-253}, {1, 2e5, 0.3173117177150248},
           {2.5, 2e5, 0.012420124912362131},   {35, 2e5, 1.4615163450977887e-267}}) {
    EXPECT_NEAR(TwoSidedTail(t, degrees) / tail, 1, 1e-9) << t << " with " << degrees;
    EXPECT_EQ(TwoSidedTail(-t, degrees), TwoSidedTail(t, degrees));
  }
  EXPECT_EQ(TwoSidedTail(0, 5), 1);
  EXPECT_EQ(TwoSidedTail(1e200, 5), 0);
}

TEST(StudentsT, HasScipysCriticalValues) {
  EXPECT_NEAR(CriticalT(1), 12.706204736174701, 1e-9);
  EXPECT_NEAR(CriticalT(2.6), 3.4781824106911303, 1e-9);
  EXPECT_NEAR(CriticalT(8), 2.3060041352041685, 1e-9);
  EXPECT_NEAR(CriticalT(1e5), 1.9599877075346097, 1e-8);
}

Moments MomentsOf(std::initializer_list<double> values, double offset = 0) {
  Moments sample;
  for (const double value : values) sample.Add(value + offset);
  return sample;
}

TEST(Welch, AgreesWithScipyFarFromZeroToo) {
  for (const double offset : {0.0, 1e15}) {
    const Moments after = MomentsOf({1020, 1040, 1010, 1090}, offset);
    const Moments before = MomentsOf({990, 1000, 1005, 970, 1010}, offset);
    EXPECT_NEAR(WelchPValue(after, before), 0.07936416996094678, 1e-9);
    EXPECT_NEAR(WelchMargin(after, before), 53.44036703851666, 1e-7);
  }
}

TEST(Welch, DecidesByTheMeansIfNeitherSideVaries) {
  EXPECT_EQ(WelchPValue(MomentsOf({0.1, 0.1, 0.1}), MomentsOf({0.1, 0.1})), 1);
  EXPECT_EQ(WelchPValue(MomentsOf({0.1, 0.1, 0.1}), MomentsOf({0.2, 0.2})), 0);
  EXPECT_TRUE(std::isnan(WelchPValue(MomentsOf({1}), MomentsOf({2, 3}))));
}

TEST(BenjaminiHochberg, AcceptsAllUpToTheLastThatPassesItsRank) {
  // Of four, the ranks allow 0.0125, 0.025, 0.0375 and 0.05.
  EXPECT_EQ(LargestDiscovery({0.9, 0.03, 0.02, 0.035}), 0.035);
  EXPECT_EQ(LargestDiscovery({0.9, 0.03, 0.02, 0.04}), -1);
}

// 200 groups, five runs a side, and 1% of normal noise.
class Experiment {
 public:
  static constexpr int kGroups = 200;
  static constexpr int kRuns = 5;

  // The p-value of each group. The first is slower by `change`.
  std::vector<double> PValues(double change, int runs = kRuns) {
    std::vector<double> p_values;
    for (int group = 0; group < kGroups; ++group) {
      Moments before;
      Moments after;
      for (int run = 0; run < runs; ++run) {
        before.Add(Measure(0));
        after.Add(Measure(group == 0 ? change : 0));
      }
      p_values.push_back(WelchPValue(after, before));
    }
    return p_values;
  }

  // One side as a file. The first `changed` groups are slower by 3%.
  std::string Csv(int changed) {
    std::string csv = "trial,step,time\n";
    for (int i = 0; i < kGroups * kRuns; ++i) {
      csv += Concat(i / kGroups, ",", i % kGroups, ",",
                    std::llround(Measure(i % kGroups < changed ? 0.03 : 0)), "\n");
    }
    return csv;
  }

 private:
  // By Box and Muller's method, since std::normal_distribution differs between libraries.
  double Measure(double change) {
    const auto uniform = [this] { return (static_cast<double>(random_()) + 0.5) / 0x1p32; };
    const double radius = std::sqrt(-2 * std::log(uniform()));
    return 1e6 * (1 + change + (0.01 * radius * std::cos(2 * std::numbers::pi * uniform())));
  }

  std::mt19937 random_{1};
};

TEST(Rates, NoiseRaisesAnAlarmInOneTrialOfTwentyAtMost) {
  constexpr int kTrials = 1000;
  Experiment experiment;
  int alarms = 0;
  int small_p_values = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    const std::vector<double> p_values = experiment.PValues(0);
    alarms += LargestDiscovery(p_values) >= 0 ? 1 : 0;
    for (const double p : p_values) small_p_values += p <= 0.05 ? 1 : 0;
  }
  EXPECT_LE(alarms, kTrials * 0.05);
  EXPECT_NEAR(small_p_values / (1.0 * kTrials * Experiment::kGroups), 0.05, 0.01);
}

TEST(Rates, AChangeOfThreePercentIsFoundInFiveRuns) {
  constexpr int kTrials = 200;
  Experiment experiment;
  int alone = 0;
  int among_all = 0;
  int with_ten_runs = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    const std::vector<double> p_values = experiment.PValues(0.03);
    alone += p_values[0] <= LargestDiscovery({p_values[0]}) ? 1 : 0;
    among_all += p_values[0] <= LargestDiscovery(p_values) ? 1 : 0;
    const std::vector<double> of_more = experiment.PValues(0.03, 10);
    with_ten_runs += of_more[0] <= LargestDiscovery(of_more) ? 1 : 0;
  }
  EXPECT_GE(alone, kTrials * 0.95);
  // As the only change among 200 groups it needs a far smaller p-value, which takes more runs.
  EXPECT_NEAR(among_all, kTrials * 0.15, kTrials * 0.07);
  EXPECT_GE(with_ten_runs, kTrials * 0.9);
}

TEST(Rates, AQueryFindsMostChangedGroupsAmongNoise) {
  Experiment experiment;
  Shell shell(NativeSettings());
  shell.Run({"cat", "before.csv"}, experiment.Csv(0));
  shell.Run({"cat", "after.csv"}, experiment.Csv(40));
  const auto count_where = [&shell](const std::string& filter) {
    const std::string printed =
        shell.Run({"query", "after.csv", "--baseline", "before.csv", "--run", "trial", "--group",
                   "step", "--having", "significant(time) and " + filter},
                  "");
    return LinesOf(printed).size() - 1;
  };
  EXPECT_GE(count_where("max(step) < 40"), 20);
  EXPECT_LE(count_where("max(step) >= 40"), 4);
}

TEST(Gate, ListsEveryFailureInMarkdownButFewOneSidedGroups) {
  std::string before = "trial,step,time\n1,slow,100\n2,slow,100\n";
  std::string after = "trial,step,time\n1,slow,110\n2,slow,110\n";
  for (int i = 0; i < 12; ++i) {
    before += Concat("1,gone", i, ",1\n");
    after += Concat("2,fresh", i, ",1\n");
  }
  Shell shell(NativeSettings());
  shell.Run({"cat", "before.csv"}, before);
  shell.Run({"cat", "after.csv"}, after);
  const auto check = [&shell](const std::string& format) {
    return shell.Run(
        {"query", "after.csv", "--baseline", "before.csv", "--run", "trial", "--group", "step",
         "--select", "per_run(time)", "--fail-if", "significant(time)", "--format", format},
        "");
  };
  const auto count_in = [](const std::string& printed, std::string_view text) {
    return std::ranges::count_if(LinesOf(printed),
                                 [text](const std::string& line) { return line.contains(text); });
  };
  const std::string markdown = check("markdown");
  EXPECT_EQ(count_in(markdown, "Besides: 12 new, 12 removed.**"), 1) << markdown;
  EXPECT_EQ(count_in(markdown, "| slow | 110.000 | failed |"), 1);
  EXPECT_EQ(count_in(markdown, "| new |") + count_in(markdown, "| removed |"), 10);
  EXPECT_EQ(count_in(markdown, "not listed: 14 more."), 1);
  EXPECT_EQ(count_in(check("csv"), ",removed"), 12);
}

}  // namespace
}  // namespace tracepivot::test
