#include <gmock/gmock.h>

#include "core/base/numbers.h"
#include "tests/support/imported.h"

namespace tracepivot::ninja {

Plugin MakePlugin();

namespace {

using test::Imported;
using testing::ElementsAre;
using testing::IsEmpty;

// A step whose command's hash is its output, unless one is given.
std::string Entry(int start, int end, const std::string& output, int64_t stamp = 1,
                  const std::string& hash = "") {
  return Concat(start, "\t", end, "\t", stamp, "\t", output, "\t", hash.empty() ? output : hash,
                "\n");
}

int64_t StampAt(int64_t seconds) { return (1'700'000'000 + seconds) * 1'000'000'000; }

Imported Import(const std::string& entries) { return {MakePlugin(), "# ninja log v7\n" + entries}; }

std::vector<std::string> Builds(const std::string& entries) {
  return Import(entries).Rows("build_steps", {"build"});
}

std::string Shuffled(int count) {
  std::string entries;
  for (int i = 0; i < count; ++i) {
    const int start = (i * 13 % count) * 30;
    entries += Entry(start, start + 45, Concat("o", i));
  }
  return entries;
}

TEST(NinjaTest, SplitsAppendedBuildsAndMergesACommandsOutputs) {
  const Imported imported = Import(Entry(0, 200, "src/a.o") + Entry(0, 600, "b.o") +
                                   "# a remark\n" + Entry(600, 700, "app", 1, "c") +
                                   Entry(600, 700, "app.map", 1, "c") + Entry(0, 90, "b.o"));
  EXPECT_THAT(imported.Rows("build_steps",
                            {"build", "output", "outputs", "duration", "weighted_time", "slot"}),
              ElementsAre("1|src/a.o|1|200000000|100000000|1", "1|b.o|1|600000000|500000000|2",
                          "1|app|2|100000000|100000000|1", "2|b.o|1|90000000|90000000|1"));
  EXPECT_THAT(imported.Diagnostics(), IsEmpty());
}

TEST(NinjaTest, MergesOutputsThatAnotherCommandWithTheSameEndParted) {
  const Imported imported = Import(Entry(0, 9, "a", 1, "c") + Entry(0, 9, "b") +
                                   Entry(0, 9, "a.map", 1, "c") + Entry(0, 10, "later", 1, "c"));
  EXPECT_THAT(imported.Rows("build_steps", {"output", "outputs"}),
              ElementsAre("a|2", "b|1", "later|1"));
}

TEST(NinjaTest, KeepsEachOfManyOutputsWithItsStep) {
  std::string entries;
  std::vector<std::string> expected;
  for (int i = 0; i < 600; ++i) {
    entries += Entry(0, 123'456'000 + i, Concat("o", i), StampAt(0));
    expected.push_back(Concat("o", i, '|', 123'456'000 + i, "000000"));
  }
  EXPECT_EQ(Import(entries).Rows("build_steps", {"output", "duration"}), expected);
}

TEST(NinjaTest, WeightedTimesAddUpExactlyToTheBusyTime) {
  std::string entries;
  for (int i = 0; i < 7; ++i) entries += Entry(i, 100 + i, Concat("o", i));
  entries += Entry(150, 150, "instant") + Entry(200, 210, "after a gap");
  int64_t sum = 0;
  for (const std::string& time : Import(entries).Rows("build_steps", {"weighted_time"})) {
    sum += *ParseInteger(time);
  }
  EXPECT_EQ(sum, 116'000'000);
}

TEST(NinjaTest, SeesANewBuildThoughItsEndsGoOn) {
  EXPECT_THAT(Builds(Entry(0, 50, "a") + Entry(0, 60, "a")), ElementsAre("1", "2"));
  EXPECT_THAT(Builds(Entry(0, 50, "a", StampAt(0)) + Entry(50, 9000, "b", StampAt(9)) +
                     Entry(0, 9500, "c", StampAt(600))),
              ElementsAre("1", "1", "2"));
}

TEST(NinjaTest, TakesARecompactedStartAsOneBuildOfUnknownTiming) {
  const Imported imported = Import(Shuffled(30) + Entry(0, 5000, "o3") + Entry(5000, 5010, "o4"));
  std::vector<std::string> expected(30, "1|null|45000000|null");
  expected.insert(expected.end(), {"2|0|5000000000|5000000000", "2|5000000000|10000000|10000000"});
  EXPECT_EQ(imported.Rows("build_steps", {"build", "start", "duration", "weighted_time"}),
            expected);
  EXPECT_THAT(imported.Diagnostics(), ElementsAre("recompacted x 30"));
}

TEST(NinjaTest, SeesRecompactionAmongStepsThatAllOverlap) {
  std::string entries;
  for (int i = 0; i < 20; ++i) {
    const int start = (i * 13 % 20) * 10;
    entries += Entry(start, start + 900, Concat("o", i));
  }
  EXPECT_THAT(Import(entries).Diagnostics(), ElementsAre("recompacted x 20"));
}

TEST(NinjaTest, SeesRecompactionAmongStepsThatAllStartAtZero) {
  std::string entries;
  for (int i = 0; i < 40; ++i) entries += Entry(0, 100 + (i * 17 % 40), Concat("o", i));
  EXPECT_THAT(Import(entries).Diagnostics(), ElementsAre("recompacted x 40"));
}

TEST(NinjaTest, MergesOutputsThatRecompactionParted) {
  const Imported imported =
      Import(Entry(7, 9, "app", 1, "c") + Shuffled(30) + Entry(7, 9, "app.map", 1, "c"));
  EXPECT_THAT(imported.Diagnostics(), ElementsAre("recompacted x 31"));
}

TEST(NinjaTest, SeesRecompactionInStampsThatGoBack) {
  const Imported imported = Import(Entry(0, 70, "a", StampAt(500)) + Entry(0, 50, "b", StampAt(0)) +
                                   Entry(0, 20, "new", StampAt(900)));
  EXPECT_THAT(imported.Rows("build_steps", {"build", "weighted_time"}),
              ElementsAre("1|null", "1|null", "2|20000000"));
}

TEST(NinjaTest, KeepsBuildsOfDifferentTargetsApart) {
  std::string dated;
  std::string undated;
  for (int i = 0; i < 5; ++i) {
    dated += Entry(4000, 4900 - i, Concat("o", i), StampAt(int64_t{i} * 60));
    undated += Entry(0, 900 - i, Concat("o", i));
  }
  EXPECT_THAT(Builds(dated), ElementsAre("1", "2", "3", "4", "5"));
  EXPECT_THAT(Builds(undated), ElementsAre("1", "2", "3", "4", "5"));
}

TEST(NinjaTest, ReadsALogThatNinjaRecompacted) {
  const Imported imported(MakePlugin(), test::ReadFile("tests/data/ninja/recompacted.ninja_log"));
  // It kept the order of first appearance, so the outputs that the last build added still form one.
  std::vector<std::string> expected(83, "1");
  expected.resize(93, "2");
  EXPECT_EQ(imported.Rows("build_steps", {"build"}), expected);
  EXPECT_THAT(imported.Diagnostics(), ElementsAre("recompacted x 83"));
  const Imported before(MakePlugin(), test::ReadFile("tests/data/ninja/appended.ninja_log"));
  EXPECT_THAT(before.Diagnostics(), IsEmpty());
}

TEST(NinjaTest, CountsBadLines) {
  const Imported imported = Import(Entry(9, 5, "backwards") + "junk\n" +
                                   Entry(0, 5, "a", 1, "abcd") + "0\t5\t1\ta.map\tab");
  EXPECT_THAT(imported.Rows("build_steps", {"output"}), ElementsAre("a"));
  EXPECT_THAT(imported.Diagnostics(), ElementsAre("unreadable_line x 2", "cut_short x 1"));
}

}  // namespace
}  // namespace tracepivot::ninja
