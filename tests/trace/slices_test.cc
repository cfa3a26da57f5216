#include <algorithm>
#include <random>
#include <string>

#include "tests/trace/built.h"

namespace tracepivot::test {
namespace {

using testing::ElementsAre;

TEST(Slices, NestWhateverTheirOrder) {
  const Imported trace = Built([](Builders& b) {
    b.Slice("leaf", 110, 120);
    b.Slice("middle", 100, 150);
    b.Slice("root", 100, 200);
    b.Slice("elsewhere", 110, 115, 2);
  });
  EXPECT_THAT(trace.Rows("slices", {"stack", "start", "depth", "self_time"}),
              ElementsAre("root;middle;leaf|10|2|10", "root;middle|0|1|40", "root|0|0|50",
                          "elsewhere|10|0|5"));
}

TEST(Slices, ThatOverlapPartlyStayWholeAndCoverTheirParentOnce) {
  const Imported trace = Built([](Builders& b) {
    b.Slice("root", 0, 100);
    b.Slice("a", 10, 40);
    b.Slice("b", 30, 60);
    b.Slice("both", 32, 38);
  });
  EXPECT_THAT(trace.Rows("slices", {"stack", "self_time"}),
              ElementsAre("root|50", "root;a|30", "root;b|24", "root;b;both|6"));
}

TEST(Slices, BeginsMeetTheirEndsInTimeOrder) {
  const Imported trace = Built([](Builders& b) {
    const auto clocked = [&](SliceEvent event, int64_t cpu_clock) {
      event.cpu_time = cpu_clock;
      return event;
    };
    b.slices.End(clocked(b.At(9), 104));
    b.slices.Begin(b.At(2, "inner"));
    b.slices.End(b.At(5));
    b.slices.Begin(clocked(b.At(0, "outer"), 100));
  });
  EXPECT_THAT(trace.Rows("slices", {"name", "duration", "cpu_time"}),
              ElementsAre("inner|3|null", "outer|9|4"));
  EXPECT_THAT(trace.Diagnostics(), ElementsAre());
}

TEST(Slices, OneLateMarkerPairsItsWholeLaneAgainAndNoOther) {
  constexpr int64_t kPairs = kBatchSize;
  const Imported trace = Built([](Builders& b) {
    b.slices.End(b.At(0, "", 2));
    b.slices.Begin(b.At(1, "outer", 2));
    b.slices.Begin(b.At(10, "outer"));
    b.slices.End(b.At(20));
    for (int64_t i = 0; i < kPairs; ++i) {
      b.slices.Begin(b.At(100 + (10 * i), "inner", 2));
      b.slices.End(b.At(103 + (10 * i), "inner", 2));
    }
    b.slices.Begin(b.At(15, "late"));
    b.slices.End(b.At(40));
  });
  std::vector<std::string> expected = {"outer|null", "outer|30"};
  expected.insert(expected.end(), kPairs, "inner|3");
  expected.emplace_back("late|5");
  EXPECT_EQ(trace.Rows("slices", {"name", "duration"}), expected);
  EXPECT_THAT(trace.Diagnostics(), ElementsAre("unfinished_slice x 1", "unmatched_end x 1"));
}

TEST(Slices, HaveCpuTimesThoughEarlierOnesHadNone) {
  const Imported trace = Built([](Builders& b) {
    for (const int64_t time : {0, 10, 20}) {
      SliceEvent begin = b.At(time, "work");
      SliceEvent end = b.At(time + 5);
      if (time == 10) begin.cpu_time = 100;
      if (time >= 10) end.cpu_time = 103;
      b.slices.Begin(begin);
      b.slices.End(end);
    }
  });
  EXPECT_THAT(trace.Rows("slices", {"cpu_time"}), ElementsAre("null", "3", "null"));
}

TEST(Slices, UnfinishedRunToTheEndOfTheFile) {
  const Imported trace = Built([](Builders& b) {
    b.slices.End(b.At(0));
    b.slices.Begin(b.At(1, "open"));
    b.Slice("in", 2, 5);
    b.slices.Complete(b.At(8, "no duration", 2), std::nullopt);
    b.slices.Instant(b.At(10, "mark"));
  });
  EXPECT_THAT(trace.Rows("slices", {"name", "duration", "duration@clipped", "self_time", "kind"}),
              ElementsAre("open|null|9|6|sync", "in|3|3|3|sync", "no duration|null|2|2|sync",
                          "mark|null|null|null|instant"));
  EXPECT_THAT(trace.Diagnostics(), ElementsAre("unfinished_slice x 2", "unmatched_end x 1"));
}

TEST(Slices, OneThatLostItsEndEndsWithTheSliceAroundIt) {
  const Imported trace = Built([](Builders& b) {
    b.slices.Begin(b.At(0, "open"));
    b.Slice("task", 0, 50);
    b.Slice("step", 5, 20);
    b.slices.Begin(b.At(10, "lost"));
    b.slices.Begin(b.At(20, "lost after the step"));
    b.slices.Begin(b.At(50, "open after the task"));
    b.Slice("later", 60, 100);
  });
  EXPECT_THAT(
      trace.Rows("slices", {"stack", "duration", "self_time", "unfinished", "still_open"}),
      ElementsAre("open|null|0|true|true", "open;task|50|5|false|false",
                  "open;task;step|15|5|false|false", "open;task;step;lost|null|10|true|false",
                  "open;task;lost after the step|null|30|true|false",
                  "open;open after the task|null|10|true|true",
                  "open;open after the task;later|40|40|false|false"));
  EXPECT_EQ(trace.table("slices")->presets().front().view.filter,
            "kind = 'sync' and not still_open");
}

TEST(Slices, AsyncMatchByNameAndLeaveThreadsAlone) {
  const Imported trace = Built([](Builders& b) {
    b.Slice("work", 0, 20);
    b.slices.Begin(b.OnTrack("1", 1, "a"));
    b.slices.Begin(b.OnTrack("1", 2, "b"));
    b.slices.End(b.OnTrack("1", 4, "a"));
    b.slices.End(b.OnTrack("1", 6, "b"));
    b.slices.End(b.OnTrack("2", 7, "empty"));
    b.slices.Begin(b.OnTrack("2", 7, "empty"));
  });
  EXPECT_THAT(trace.Rows("slices", {"name", "kind", "duration", "self_time"}),
              ElementsAre("work|sync|20|20", "a|async|3|3", "b|async|4|4", "empty|async|0|0"));
  EXPECT_THAT(trace.Diagnostics(), ElementsAre());
}

TEST(Slices, OfAsyncAloneStillOpenOnAnAnswer) {
  const Imported trace = Built([](Builders& b) { b.slices.Complete(b.OnTrack("1", 0, "a"), 5); });
  EXPECT_EQ(trace.table("slices")->presets().front().name, "Async operations");
}

TEST(Slices, OfDifferentFilesNeverNest) {
  const Imported trace = Built([](Builders& b) { b.Slice("a", 100 + b.file.id, 110); },
                               std::nullopt, {{"one", "x"}, {"two", "x"}});
  EXPECT_THAT(trace.Rows("slices", {"file", "start", "start@raw", "depth", "self_time"}),
              ElementsAre("one|0|100|0|10", "two|0|101|0|9"));
}

TEST(Slices, WithWildTimesAreCounted) {
  const Imported trace = Built([](Builders& b) {
    b.slices.Complete(b.At(INT64_MAX, "late"), 1);
    b.slices.Complete(b.At(5, "endless"), INT64_MAX);
    b.slices.Begin(b.At(INT64_MIN + 1, "early"));
    b.Slice("fine", 7, 9);
  });
  EXPECT_THAT(trace.Rows("slices", {"name", "start"}), ElementsAre("fine|0"));
  EXPECT_THAT(trace.Diagnostics(), ElementsAre("time_out_of_range x 3"));
}

TEST(Slices, NestVeryDeepWithoutRecursion) {
  constexpr int kDepth = 100'000;
  const Imported trace = Built([](Builders& b) {
    SliceEvent event = b.At(0, "f");
    for (event.time = kDepth - 1; event.time >= 0; --event.time) {
      b.slices.Complete(event, 2 * (kDepth - event.time));
    }
  });
  EXPECT_EQ(trace.Rows("slices", {"depth", "self_time", "stack@folded"}).front(), "99999|2|f");
}

TEST(Slices, AreFoundByMoment) {
  const Slices* slices = nullptr;
  ThreadId thread = 0;
  const Imported trace = Built([&](Builders& b) {
    slices = &b.slices;
    thread = b.Thread();
    b.Slice("outer", 0, 10);
    b.Slice("inner", 2, 4);
  });
  const std::vector<ThreadMoment> moments = {{thread, 11}, {thread, 3}, {thread, 5}};
  EXPECT_THAT(slices->SlicesAt(moments), ElementsAre(std::nullopt, 1U, 0U));
  EXPECT_EQ(slices->Parent(1), 0U);
}

// Follows the definitions to the letter, one nanosecond at a time.
std::vector<std::string> NaiveSelfTimes(const std::vector<TimeRange>& slices, TimeRange range) {
  const auto rank = [&](size_t i) { return std::tuple(slices[i].start, -slices[i].end, i); };
  std::vector<std::vector<TimeRange>> children(slices.size());
  for (size_t i = 0; i < slices.size(); ++i) {
    std::optional<size_t> parent;
    for (size_t j = 0; j < slices.size(); ++j) {
      const bool contains = rank(j) < rank(i) && slices[j].end >= slices[i].end;
      if (contains && (!parent || rank(j) > rank(*parent))) parent = j;
    }
    if (parent) children[*parent].push_back(slices[i]);
  }
  std::vector<std::string> self_times;
  for (size_t i = 0; i < slices.size(); ++i) {
    int64_t self = 0;
    for (int64_t now = slices[i].start; now < slices[i].end; ++now) {
      const auto holds_now = [now](TimeRange other) { return other.Overlap(now, now + 1) == 1; };
      self += holds_now(range) && std::ranges::none_of(children[i], holds_now) ? 1 : 0;
    }
    self_times.push_back(std::to_string(self));
  }
  return self_times;
}

TEST(Slices, ClippedSelfTimeAgreesWithANaiveCount) {
  std::mt19937 random(1);
  const auto interval = [&](int64_t longest) {
    const auto start = static_cast<int64_t>(random() % 80);
    return TimeRange{start, start + (static_cast<int64_t>(random()) % longest)};
  };
  for (int round = 0; round < 60; ++round) {
    std::vector<TimeRange> slices = {{0, 100}};
    for (int i = 0; i < 25; ++i) slices.push_back(interval(i % 3 == 0 ? 50 : 8));
    // A slice with many children is cut in another way than one with few.
    if (round % 3 == 0) {
      slices.resize(1);
      for (int64_t at = 0; at < 96; at += 2) slices.push_back({at, at + interval(100).start % 4});
    }
    const TimeRange range = interval(60);
    const Imported trace = Built(
        [&](Builders& b) {
          for (const auto [start, end] : slices) b.Slice("s", 1000 + start, 1000 + end);
        },
        range);
    ASSERT_EQ(trace.Rows("slices", {"self_time"}), NaiveSelfTimes(slices, range)) << round;
  }
}

}  // namespace
}  // namespace tracepivot::test
