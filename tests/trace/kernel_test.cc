// Scheduling and atrace markers.

#include "tests/trace/built.h"

namespace tracepivot::test {
namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAre;

void Switch(Builders& b, int64_t time, int64_t from, std::string_view state, int64_t to) {
  b.scheduler.Add(ContextSwitch{time, 0, b.Kernel(from), state, b.Kernel(to), 120});
}

TEST(Scheduler, EndsASleepAtTheFirstWake) {
  const Imported trace = Built([](Builders& b) {
    b.scheduler.Add(Wake{35, b.Kernel(1), b.Kernel(3)});
    b.scheduler.Add(Wake{30, b.Kernel(1), b.Kernel(2)});
    b.scheduler.Add(Wake{5, b.Kernel(1), b.Kernel(2)});
    Switch(b, 0, 0, "R", 1);
    Switch(b, 10, 1, "S", 0);
    Switch(b, 40, 0, "R", 1);
    Switch(b, 50, 1, "R+", 0);
  });
  EXPECT_THAT(trace.Rows("thread_states", {"state", "state@letter", "start", "duration", "waker"}),
              ElementsAre("Running|Running|0|10|null", "Sleeping|S|10|20|2", "Runnable|R|30|10|2",
                          "Running|Running|40|10|null", "Runnable|R+|50|null|null"));
  EXPECT_THAT(trace.Rows("cpu_slices", {"thread", "duration", "end_state", "idle", "priority"}),
              ElementsAre("1|10|Sleeping|false|120", "0|30|Runnable|true|120",
                          "1|10|Runnable|false|120", "0|null|null|true|120"));
}

TEST(Scheduler, LetsAWakeEndASleepThatStartsAtTheSameMoment) {
  const Imported trace = Built([](Builders& b) {
    Switch(b, 0, 0, "R", 1);
    b.scheduler.Add(Wake{10, b.Kernel(1), b.Kernel(2)});
    Switch(b, 10, 1, "S", 0);
    Switch(b, 15, 0, "R", 1);
  });
  EXPECT_THAT(trace.Rows("thread_states", {"state", "duration"}),
              ElementsAre("Running|10", "Sleeping|0", "Runnable|5", "Running|null"));
}

TEST(Scheduler, GivesNoDurationToASleepWhoseEndIsLost) {
  const Imported trace = Built([](Builders& b) {
    Switch(b, 0, 1, "S", 0);
    Switch(b, 50, 1, "S", 0);
  });
  EXPECT_THAT(trace.Rows("thread_states", {"start", "duration"}), ElementsAre("0|null", "50|null"));
}

TEST(Scheduler, MakesUpNoDurationWhereSwitchesAreLost) {
  const Imported trace = Built([](Builders& b) {
    Switch(b, 0, 0, "R", 1);
    Switch(b, 100, 2, "X", 0);
  });
  EXPECT_THAT(trace.Rows("cpu_slices", {"thread", "duration"}), ElementsAre("1|null", "0|null"));
  EXPECT_THAT(trace.Rows("thread_states", {"thread", "duration"}), ElementsAre("1|null"));
  EXPECT_THAT(trace.Diagnostics(), ElementsAre("lost_context_switch x 1"));
}

Imported Markers(const std::vector<std::string>& markers) {
  return Built([&](Builders& b) {
    b.threads.NameThread(b.Kernel(7), "app");
    AtraceReader reader(b.workspace);
    int64_t time = 0;
    for (const std::string& marker : markers) reader.Read(b.Kernel(7), time++, marker, 0);
  });
}

TEST(Atrace, ReadsEveryKindOfSlice) {
  const Imported trace =
      Markers({"B|7|draw|all\n", "S|7|load|1", "S|7|load|2", "F|7|load|1", "G|7|net|get|5",
               "H|7|net|5", "I|7|tick", "N|7|net|ping", "F|7|load|2", "E|7", "hello"});
  EXPECT_THAT(
      trace.Rows("slices", {"name", "kind", "duration", "process"}),
      ElementsAre("draw|all|sync|9|app", "load|async|2|app", "load|async|6|app", "get|async|1|app",
                  "tick|instant|null|app", "ping|instant|null|app", "hello|instant|null|app"));
  EXPECT_THAT(trace.Diagnostics(), ElementsAre());
}

TEST(Atrace, ReadsCounters) {
  EXPECT_THAT(Markers({"C|9|queue|3", "C|9|a|b|1.5", "C|9|chrome|4|gpu"})
                  .Rows("counters", {"name", "value", "process"}),
              UnorderedElementsAre("queue|3|9", "a|b|1.5|9", "chrome|4|9"));
}

}  // namespace
}  // namespace tracepivot::test
