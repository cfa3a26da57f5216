// Rows that agree in the last key for long, as those of one run do, are grouped in a way of their
// own. These runs are long enough for that, and too short, and start at odd places.

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <random>

#include "core/base/numbers.h"
#include "tests/engine/opened.h"
#include "tests/engine/shell.h"

namespace tracepivot::test {
namespace {

constexpr std::array kRowsOfRun = {5000, 3, 41'000, 700, 9001};

struct Slice {
  int run;
  int name;
  int ms;
};

// Later runs have names that earlier ones lack, and each run lacks some.
std::vector<Slice> RandomSlices() {
  std::mt19937 random(1);  // NOLINT(cert-*, *-random-generator-seed)
  const auto below = [&random](int limit) { return static_cast<int>(random() % limit); };
  std::vector<Slice> slices;
  for (int run = 0; const int rows : kRowsOfRun) {
    for (int row = 0; row < rows; ++row) {
      slices.push_back({run, below(1 + below(200 * (run + 1))), 1 + below(100)});
    }
    ++run;
  }
  return slices;
}

// For each name: its mean time in a run, that time's deviation, and its count of rows.
std::map<std::string, std::array<double, 3>> Expected(std::span<const Slice> slices, int least_ms) {
  std::map<std::string, std::array<double, kRowsOfRun.size()>> sums;
  std::map<std::string, std::array<double, 3>> expected;
  for (const auto [run, name, ms] : slices) {
    if (ms < least_ms) continue;
    sums[Concat("f", name)][run] += ms;
    ++expected[Concat("f", name)][2];
  }
  for (const auto& [name, by_run] : sums) {
    auto& [mean, deviation, count] = expected[name];
    for (const double sum : by_run) mean += sum / kRowsOfRun.size();
    for (const double sum : by_run) deviation += (sum - mean) * (sum - mean);
    deviation = std::sqrt(deviation / (kRowsOfRun.size() - 1));
  }
  return expected;
}

void ExpectStatistics(Shell& shell, std::span<const Slice> slices, const std::string& run,
                      const std::string& ms) {
  for (const int least_ms : {0, 2, 60}) {
    const std::vector<std::string> lines =
        LinesOf(shell.Run({"query", "--run", run, "--where", Concat(ms, " >= ", least_ms),
                           "--group", "name", "--select", Concat("per_run(sum(", ms, "))"),
                           "--select", Concat("run_stddev(sum(", ms, "))"), "--select", "count()"},
                          ""));
    const auto expected = Expected(slices, least_ms);
    ASSERT_EQ(lines.size(), expected.size() + 1) << lines.front();
    for (std::string line : std::span(lines).subspan(1)) {
      std::ranges::replace(line, ',', ' ');
      const Shell::Words cells = WordsOf(line);
      for (size_t i = 0; const double value : expected.at(cells[0])) {
        ASSERT_NEAR(ParseReal(cells.at(++i)).value_or(NAN), value, 1e-9 * value) << line;
      }
    }
  }
}

TEST(Streaks, GiveEachFileItsOwnRows) {
  const std::vector<Slice> slices = RandomSlices();
  std::array<std::string, kRowsOfRun.size()> events;
  for (int row = 0; const auto [run, name, ms] : slices) {
    events[run] +=
        Concat(events[run].empty() ? "[" : ",", R"({"ph":"X","pid":1,"tid":)", row % 3,
               R"(,"name":"f)", name, R"(","ts":)", row, R"(,"dur":1,"args":{"ms":)", ms, "}}");
    ++row;
  }
  Shell shell(NativeSettings());
  Shell::Words open = {"open"};
  for (const std::string& file : events) {
    open.push_back(Concat("run", open.size(), ".json"));
    shell.Run({"cat", open.back()}, file + "]");
  }
  shell.Run(open, "");
  ExpectStatistics(shell, slices, "file", "args.ms");
}

TEST(Streaks, AddUpWhenARunComesBack) {
  std::vector<Slice> slices = RandomSlices();
  std::ranges::rotate(slices, slices.begin() + 20'000);
  std::string csv = "trial,name,ms\n";
  for (const auto [run, name, ms] : slices) csv += Concat(run, ",f", name, ",", ms, "\n");
  Shell shell(NativeSettings());
  shell.Run({"cat", "runs.csv"}, csv);
  shell.Run({"open", "runs.csv"}, "");
  ExpectStatistics(shell, slices, "trial", "ms");
}

}  // namespace
}  // namespace tracepivot::test
