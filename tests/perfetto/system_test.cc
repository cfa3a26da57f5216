// Kernel events, statistics and callstack samples.

#include "tests/perfetto/packets.h"

namespace tracepivot::test {
namespace {

using testing::ElementsAre;

std::string Kernel(const std::string& release) { return Packet(Len(45, Len(1, Len(3, release)))); }
std::string Bundle(int cpu, const std::string& fields) {
  return Packet(Len(1, Int(1, cpu) + fields));
}
std::string Event(int time, int tid, uint64_t kind, const std::string& fields) {
  return Len(2, Int(1, time) + Int(2, tid) + Len(kind, fields));
}
std::string Switch(int time, int from, int state, int to) {
  return Event(time, from, 4,
               Int(2, from) + Int(4, state) + Len(5, "worker") + Int(6, to) + Int(7, 120));
}

TEST(Ftrace, BundlesOfDifferentCpusMergeByTime) {
  const std::string tree = Packet(
      Len(2, Len(1, Int(1, 5) + Len(3, "app") + Len(3, "--flag")) + Len(2, Int(1, 6) + Int(3, 5))));
  const Imported trace =
      Import(Bundle(0, Switch(0, 0, 0, 6) + Switch(10, 6, 1, 0) + Switch(40, 0, 0, 6)) +
             Bundle(1, Event(30, 9, 20, Int(2, 6)) + Event(32, 9, 17, Int(2, 6))) + tree);
  EXPECT_THAT(trace.Rows("thread_states", {"process", "thread", "state", "duration", "waker"}),
              ElementsAre("app|worker|Running|10|null", "app|worker|Sleeping|20|9",
                          "app|worker|Runnable|10|9", "app|worker|Running|null|null"));
}

TEST(Ftrace, CompactEventsImplyThePreviousThreadAndTheWaker) {
  const std::string compact = Len(5, "a") + Len(5, "b") + Packed(1, {100, 10, 20}) +
                              Packed(2, {0, 2, 256}) + Packed(3, {1, 2, 1}) + Packed(4, {9, 9, 9}) +
                              Packed(6, {0, 1, 0}) + Packed(7, {115}) + Packed(8, {1}) +
                              Packed(11, {0});
  const Imported trace = Import(Kernel("5.10.1") + Bundle(3, Len(4, compact)));
  EXPECT_THAT(trace.Rows("cpu_slices", {"cpu", "thread", "duration", "end_state@letter"}),
              ElementsAre("3|a|10|D", "3|b|20|R+", "3|a|null|null"));
  EXPECT_THAT(trace.Rows("thread_states", {"state", "duration", "waker"}),
              testing::Contains("Uninterruptible sleep|5|b"));
}

TEST(Ftrace, StatesDependOnTheKernel) {
  const auto state = [](const std::string& release, int bits) {
    return Import(Kernel(release) + Bundle(0, Switch(0, 0, 0, 1) + Switch(1, 1, bits, 0)))
        .Rows("cpu_slices", {"end_state@letter"})
        .front();
  };
  EXPECT_EQ(state("4.19.0", 0x80), "I");
  EXPECT_EQ(state("4.9.0", 0x82), "D|K");
  EXPECT_EQ(state("", 0x100), "R+");
  EXPECT_EQ(state("4.9.0", 0x1000), "R+");
}

TEST(Ftrace, HoldsMarkersAndCpuCounters) {
  const Imported trace =
      Import(Bundle(0, Event(0, 7, 3, Len(2, "B|7|draw\n")) + Event(4, 7, 3, Len(2, "E|7\n")) +
                           Event(5, 0, 11, Int(1, 1'800'000) + Int(2, 2)) +
                           Event(6, 0, 13, Int(1, 0xFFFFFFFF) + Int(2, 2)) + Event(7, 0, 300, "")));
  EXPECT_THAT(trace.Rows("slices", {"name", "duration"}), ElementsAre("draw|4"));
  EXPECT_THAT(trace.Rows("counters", {"name", "cpu", "value"}),
              ElementsAre("cpufreq|2|1800000", "cpuidle|2|-1"));
  EXPECT_THAT(trace.Diagnostics(), ElementsAre("unread_kernel_events x 1"));
}

TEST(Statistics, BecomeCountersInBaseUnits) {
  const std::string spec = Len(1, Int(1, 4) + Len(2, "Fill") + Int(7, 26) + Int(8, 22));
  const Imported trace = Import(
      Packet(At(1) + Len(9, Len(1, Int(1, 5) + Int(3, 2) + Int(4, 1) + Int(10, -900)))) +
      Packet(At(2) + Len(7, Len(1, Int(1, 2) + Int(2, 3)) + Len(3, Int(1, 1) + Int(2, 70)))) +
      Packet(At(3) + Len(52, Len(1, spec) + Len(2, Int(1, 4) + Real(3, 0.25)))));
  EXPECT_THAT(trace.Rows("counters", {"name", "value", "unit", "process"}),
              ElementsAre("mem.rss|2048|bytes|5", "mem.rss.anon|1024|bytes|5",
                          "oom_score_adj|-900|null|5", "MemFree|3072|bytes|null",
                          "cpu.times.user_ns|70|ns|null", "Fill|0.25|pixels/s|null"));
}

TEST(Statistics, IncludeVmstat) {
  EXPECT_THAT(Import(Packet(At(1) + Len(7, Len(2, Int(1, 1) + Int(2, 30)))))
                  .Rows("counters", {"name", "value"}),
              ElementsAre("nr_free_pages|30"));
}

TEST(Statistics, AGpuReadingCoversTheTimeSinceTheOneBefore) {
  const auto readings = [](const std::string& spec) {
    const auto reading = [&spec](int time, int value) {
      return Packet(At(time) +
                    Len(52, Len(1, Len(1, Int(1, 4) + spec)) + Len(2, Int(1, 4) + Int(2, value))));
    };
    return Import(reading(10, 5) + reading(20, 7) + reading(50, 1))
        .Rows("counters", {"time@raw", "value"});
  };
  EXPECT_THAT(readings(""), ElementsAre("10|5", "10|7", "20|1"));
  EXPECT_THAT(readings(Int(11, 2)), ElementsAre("10|5", "20|7", "50|1"));
}

TEST(Ftrace, RssEventsBelongToTheOwnerOfTheAddressSpace) {
  const auto change = [](int time, int tid, int is_own, int space, int bytes) {
    return Event(time, tid, 313, Int(1, 1) + Int(2, bytes) + Int(3, is_own) + Int(4, space));
  };
  const std::string throttled = Event(3, 6, 359, Int(1, 1) + Int(2, 2) + Int(3, 77) + Int(4, 512));
  const Imported trace = Import(Bundle(0, change(2, 9, 0, 77, 100) + change(4, 9, 0, 78, 1)) +
                                Bundle(1, change(1, 6, 1, 77, 4096) + throttled) +
                                Packet(Len(2, Len(2, Int(1, 6) + Int(3, 5)))));
  EXPECT_THAT(trace.Rows("counters", {"name", "process", "value"}),
              ElementsAre("mem.rss.anon|5|4096", "mem.rss.anon|5|100", "mem.swap|5|512"));
  EXPECT_THAT(trace.Diagnostics(), ElementsAre("unplaced_memory_event x 1"));
}

TEST(PerfSamples, HaveInternedStacksAndWeighTheirPeriod) {
  const std::string interned =
      Intern(5, 1, "main") + Intern(17, 1, "bin") + Intern(17, 2, "app") +
      Len(19, Int(1, 1) + Int(7, 1) + Int(7, 2)) + Len(6, Int(1, 1) + Int(2, 1) + Int(3, 1)) +
      Len(6, Int(1, 2) + Int(3, 1)) + Len(7, Int(1, 1) + Int(2, 1) + Int(2, 2));
  const auto sample = [](const std::string& fields) {
    return Packet(At(0) + Len(66, Int(1, 2) + Int(2, 5) + Int(3, 6) + fields));
  };
  const std::string timebase = Len(59, Len(12, Len(1, Int(1, 5000) + Int(4, 10))));
  const Imported trace = Import(Packet(StartAfresh() + timebase + Len(12, interned)) +
                                sample(Int(4, 1)) + sample(Int(4, 2)) + sample(Int(18, 1)));
  EXPECT_THAT(trace.Rows("samples", {"event", "weight", "stack", "module", "cpu", "thread"}),
              ElementsAre("cycles|5000|main;[unknown]|/bin/app|2|6"));
  EXPECT_THAT(trace.Diagnostics(), ElementsAre("lost_interned_data x 1", "skipped_samples x 1"));
}

}  // namespace
}  // namespace tracepivot::test
