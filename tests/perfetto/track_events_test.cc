#include <zlib.h>

#include "tests/perfetto/packets.h"
#include "tests/support/compression.h"

namespace tracepivot::test {
namespace {

using testing::Contains;
using testing::ElementsAre;

std::string Clock(int id, int64_t time, const std::string& more = "") {
  return Len(1, Int(1, id) + Int(2, time) + more);
}

TEST(TrackEvents, NestOnThreadsAndAreAsyncElsewhere) {
  const Imported trace = Import(
      Packet(At(5) + Begin(Named("fetch"), 3)) + AppTracks() +
      Packet(At(0) + Begin(Named("outer") + Len(22, "a") + Len(22, "b"))) +
      Packet(At(2) + Begin(Named("inner"))) + Packet(At(4) + End()) + Packet(At(10) + End()) +
      Describe(3, Int(5, 2) + Len(2, "network")) + Packet(At(9) + End(3)));
  EXPECT_THAT(trace.Rows("slices", {"stack", "category", "process", "thread", "kind", "self_time"}),
              ElementsAre("outer|a,b|app|main|sync|8", "outer;inner|null|app|main|sync|2",
                          "fetch|null|app|null|async|4"));
  EXPECT_THAT(trace.Diagnostics(), ElementsAre());
}

TEST(TrackEvents, InternNamesForEachSequence) {
  const auto first = [](const std::string& name, int sequence) {
    return Packet(StartAfresh() + Len(12, Intern(2, 1, name)) + Len(59, Len(11, Int(11, 1))),
                  sequence);
  };
  const std::string event = At(0) + NeedsState() + Len(11, Int(9, 3) + Int(10, 1));
  const Imported trace = Import(AppTracks() + first("one", 1) + first("two", 2) + Packet(event, 1) +
                                Packet(event, 2) + first("three", 1) + Packet(event, 1));
  EXPECT_THAT(trace.Rows("slices", {"name", "thread"}),
              ElementsAre("one|main", "two|main", "three|main"));
}

TEST(TrackEvents, FollowANameThatIsInternedAgainWhateverItsId) {
  for (const int id : {1, 1'000'000'000}) {
    const std::string event = Packet(At(0) + Instant(Int(10, id)));
    const Imported trace = Import(AppTracks() + Packet(Len(12, Intern(2, id, "old"))) + event +
                                  event + Packet(Len(12, Intern(2, id, "new"))) + event);
    EXPECT_THAT(trace.Rows("slices", {"name"}), ElementsAre("old", "old", "new"));
  }
}

TEST(TrackEvents, InheritNothingFromTheEventBefore) {
  const std::string full = Named("full") + Len(22, "kind") + Int(17, 5) +
                           Len(4, Len(10, "n") + Int(4, 1)) + Len(6, Int(18, 70) + Int(19, 71));
  const Imported trace =
      Import(AppTracks() + Packet(At(0) + Instant(full)) + Packet(At(1) + Instant("")));
  EXPECT_THAT(trace.Rows("slices", {"name", "category", "args.n", "thread@tid"}),
              ElementsAre("full|kind|1|71", "null|null|null|11"));
}

TEST(TrackEvents, RepairABadByteAnywhereInAText) {
  for (size_t place = 0; place < 17; ++place) {
    for (const size_t after : {0, 9}) {
      const auto around = [&](const char* middle) {
        return std::string(place, 'a') + middle + std::string(after, 'z');
      };
      const Imported trace = Import(AppTracks() + Packet(At(0) + Instant(Named(around("\xFF")))));
      EXPECT_THAT(trace.Rows("slices", {"name"}), ElementsAre(around("\uFFFD")));
    }
  }
}

TEST(TrackEvents, AfterALossAreSkippedUntilTheSequenceStartsAfresh) {
  const std::string start = Packet(StartAfresh() + Len(12, Intern(2, 1, "a")));
  const auto event = [](int time, const std::string& more = NeedsState()) {
    return Packet(At(time) + more + Instant(Int(10, 1)));
  };
  const Imported trace =
      Import(AppTracks() + start + event(0) + event(1, Int(42, 1)) + event(2) + start + event(3));
  EXPECT_THAT(trace.Rows("slices", {"start"}), ElementsAre("0", "3"));
  EXPECT_THAT(trace.Diagnostics(), ElementsAre("dropped_packets x 1", "lost_interned_data x 2"));
}

TEST(TrackEvents, FollowIncrementalClocksThroughSnapshots) {
  const Imported trace = Import(
      Packet(Len(6, Clock(6, 50'000) + Clock(3, 10'000) + Clock(1, 1'000'000))) + AppTracks() +
      Packet(StartAfresh() + Len(59, Int(58, 64)) +
             Len(6, Clock(3, 20'000) + Clock(64, 7, Int(3, 1) + Int(4, 1000)))) +
      Packet(At(1) + Begin(Named("a"))) + Packet(At(2) + End()) +
      Packet(At(30'000) + Int(58, 3) + Instant(Named("b"))));
  EXPECT_THAT(trace.Rows("slices", {"start@raw", "start@utc", "duration"}),
              ElementsAre("61000|1011000|2000", "70000|1020000|null"));
}

TEST(TrackEvents, CarryCountersAndCpuTime) {
  const std::string in_micros = Int(4, 1000) + Int(5, 1);
  const auto reading = [](int time, const std::string& value) {
    return Packet(At(time) + Len(11, Int(9, 4) + Int(11, 4) + value));
  };
  const Imported trace =
      Import(AppTracks() + Describe(3, Int(5, 1) + Len(8, Int(1, 1) + in_micros)) +
             Describe(4, Int(5, 2) + Len(2, "heap") + Len(8, Int(3, 3) + in_micros)) +
             Packet(At(0) + Begin(Named("a") + Int(31, 3) + Int(12, 70))) +
             Packet(At(9000) + End(1, Int(31, 3) + Int(12, 4))) + reading(1, Int(30, 2)) +
             reading(2, Real(44, 0.5)));
  EXPECT_THAT(trace.Rows("slices", {"duration", "cpu_time"}), ElementsAre("9000|4000"));
  EXPECT_THAT(trace.Rows("counters", {"name", "value", "unit", "process"}),
              ElementsAre("heap|2000|bytes|app", "heap|2500|bytes|app"));
}

TEST(TrackEvents, HaveAnnotationsAsArgs) {
  const auto arg = [](const std::string& name, const std::string& value, uint64_t field = 4) {
    return Len(field, Len(10, name) + value);
  };
  const std::string args =
      Len(4, Int(1, 1) + Int(17, 1)) + arg("n", Int(4, -3)) + arg("hash", Int(3, -1)) +
      arg("data", arg("ok", Int(2, 1), 11) + arg("at", Int(7, 255), 11)) +
      arg("list", Len(12, Real(5, 1.5)) + Len(12, arg("k", Len(6, "v"), 11))) +
      arg("old", Len(8, Len(2, "x") + Len(3, Int(5, 8)))) +
      arg("json", Len(9, R"({"a":{"b":2}})")) + Len(4, Int(4, 4) + Len(10, "value_first"));
  const Imported trace =
      Import(AppTracks() +
             Packet(At(0) + Len(12, Intern(3, 1, "url") + Intern(29, 1, "x")) + Instant(args)));
  EXPECT_THAT(trace.Rows("slices", {"args.value_first"}), ElementsAre("4"));
  EXPECT_THAT(trace.Rows("slices", {"args.url", "args.n", "args.hash", "args.data.ok",
                                    "args.data.at", "args.list", "args.old.x", "args.json.a.b"}),
              ElementsAre(R"(x|-3|18446744073709551615|true|0xff|[1.5,{"k":"v"}]|8|2)"));
}

TEST(TrackEvents, NestedTooDeepAreCounted) {
  std::string value = Int(4, 1);
  for (int depth = 0; depth < 2000; ++depth) value = Len(11, Len(10, "k") + value);
  const Imported trace = Import(AppTracks() + Packet(At(0) + Instant(Len(4, value))));
  EXPECT_THAT(trace.Diagnostics(), ElementsAre("args_too_deep x 1"));
}

TEST(TrackEvents, OfTheLegacyKindUseTheirPhases) {
  const auto legacy = [](char phase, const std::string& fields, const std::string& own = "") {
    return Packet(Len(11, Int(1, 2) + fields + Len(6, Int(2, phase) + own)));
  };
  const Imported trace = Import(
      Packet(Len(44, Int(1, 10) + Int(2, 11) + Int(6, 100))) +
      legacy('X', Named("x"), Int(3, 5) + Int(4, 3)) + legacy('b', Named("wait"), Int(6, 1)) +
      legacy('b', Named("wait"), Int(6, 2)) + legacy('e', Named("wait"), Int(6, 1)) +
      legacy('C', Named("heap") + Len(4, Len(10, "used") + Int(4, 9))) +
      legacy('M', Named("thread_name") + Len(4, Len(10, "name") + Len(6, "io"))));
  EXPECT_THAT(trace.Rows("slices", {"name", "start@raw", "duration", "cpu_time", "kind", "thread"}),
              ElementsAre("x|102000|5000|3000|sync|io", "wait|104000|4000|null|async|io",
                          "wait|106000|null|null|async|io"));
  EXPECT_THAT(trace.Rows("counters", {"name", "value"}), ElementsAre("heap.used|9"));
}

TEST(Packets, MayBeCompressed) {
  const std::string inner = AppTracks() + Packet(At(0) + Instant(Named("a")));
  std::vector<Bytef> packed(compressBound(inner.size()));
  uLongf size = packed.size();
  ASSERT_EQ(
      compress(packed.data(), &size, reinterpret_cast<const Bytef*>(inner.data()), inner.size()),
      Z_OK);
  const Imported trace =
      Import(Len(1, Len(50, {reinterpret_cast<char*>(packed.data()), size})) +
             Len(1, Len(50, "junk")) + Len(1, Len(133, Zstd(Packet(At(1) + Instant(Named("b")))))));
  EXPECT_THAT(trace.Rows("slices", {"name"}), ElementsAre("a", "b"));
  EXPECT_THAT(trace.Diagnostics(), ElementsAre("bad_compressed_packets x 1"));
}

TEST(Packets, BeforeDamageAreKept) {
  std::string good = AppTracks();
  for (int time = 0; time < 20; ++time) good += Packet(At(time) + Instant(Named("a")));
  const std::vector<std::pair<std::string, std::string>> endings = {
      {Packet(At(1) + Instant(Named("b"))).substr(0, 6), "truncated x 1"},
      {std::string(9, '\0'), "damaged_file x 1"},
      {Packet("\x5a\x7f"), "damaged_record x 1"},
      {"\x0a\xff\xff\xff\xff\x7f", "unreadable x 1"},
      {Packet(Len(40, "")), "unread_packets x 1"}};
  for (const auto& [ending, diagnostic] : endings) {
    const Imported trace(perfetto::MakePlugin(), good + ending, {.chunk_size = 3});
    EXPECT_EQ(trace.Rows("slices", {"name"}).size(), 20U);
    EXPECT_THAT(trace.Diagnostics(), ElementsAre(diagnostic));
  }
}

TEST(Packets, AreNotSeenInText) {
  EXPECT_EQ(perfetto::MakePlugin().sniff({"\n\nP1,P2,P3,P\n", true}), Confidence::kNo);
}

TEST(Packets, ThatChromiumRecordedOpen) {
  const Imported trace = Import(ReadFile("tests/data/perfetto/chromium.pftrace"));
  EXPECT_THAT(trace.Rows("slices", {"name", "kind", "thread"}),
              Contains("Layout|sync|CrRendererMain"));
  EXPECT_THAT(trace.Rows("slices", {"name", "kind", "duration"}), Contains("fill|async|2000000"));
}

TEST(TrackEvents, FindTheRecordingAfterStrayEvents) {
  constexpr int64_t kMinute = 60'000'000'000;
  std::string bytes = AppTracks() + Packet(At(0) + Instant(Named("early")));
  for (int i = 0; i < 20; ++i) bytes += Packet(At(kMinute + i) + Instant(Named("tick")));
  EXPECT_EQ(Import(bytes).file().clock.recording, (TimeRange{kMinute, kMinute + 20}));
  EXPECT_EQ(Import(bytes + Packet(At(5) + Len(7, Int(4, 1)))).file().clock.recording, std::nullopt);
}

TEST(TrackEvents, CountTheFieldsAndBundlesThatAreNotRead) {
  const Imported trace = Import(AppTracks() + Packet(At(0) + Instant(Named("a") + Len(24, ""))) +
                                Packet(Len(5, Len(2, ""))) + Packet(Len(5, Len(1, ""))));
  EXPECT_THAT(trace.Diagnostics(), ElementsAre("unread_event_fields x 1", "unread_packets x 1"));
}

TEST(TrackEvents, UnknownFieldsCostNothing) {
  const std::string unknown = Len(1500, "new");
  const Imported trace =
      Import(AppTracks() + unknown + Packet(At(0) + unknown + Instant(Named("a")) + unknown));
  EXPECT_THAT(trace.Rows("slices", {"name"}), ElementsAre("a"));
}

TEST(TrackEvents, KeepTheirOrderWhenTheirTrackIsDescribedLate) {
  const Imported trace =
      Import(Packet(At(0) + Begin(Named("outer"))) + AppTracks() +
             Packet(At(0) + Begin(Named("inner"))) + Packet(At(2) + End()) + Packet(At(9) + End()));
  EXPECT_THAT(trace.Rows("slices", {"stack", "duration"}), ElementsAre("outer|9", "outer;inner|2"));
}

TEST(Packets, BeforeEarlyDamageAreRecognised) {
  const std::string trace = AppTracks() + Packet(At(1) + Instant(Named("kept")));
  EXPECT_THAT(Import(trace + std::string(500, '\0')).Rows("slices", {"name"}), ElementsAre("kept"));
  EXPECT_THAT(Import(Packet(At(1) + Instant(Named("kept"))) + "\xFF\xFF").Rows("slices", {"name"}),
              ElementsAre("kept"));
}

TEST(TrackEvents, WithNoTrackAreOnTheThreadOfTheirSequence) {
  const Imported trace = Import(AppTracks() + Packet(At(0) + Len(11, Int(9, 1) + Named("work"))) +
                                Packet(At(5) + Len(11, Int(9, 2))));
  EXPECT_THAT(trace.Rows("slices", {"thread", "kind", "duration"}), ElementsAre("main|sync|5"));
}

TEST(TrackEvents, ScaleTheTimesOfAClockWithAUnit) {
  const std::string snapshot =
      Len(6, Len(1, Int(1, 6) + Int(2, 7)) + Len(1, Int(1, 1) + Int(2, 100) + Int(4, 1000)));
  const Imported trace =
      Import(Packet(snapshot) + AppTracks() + Packet(At(102) + Int(58, 1) + Begin(Named("a"))) +
             Packet(At(105) + Int(58, 1) + End()));
  EXPECT_THAT(trace.Rows("slices", {"start@raw", "duration"}), ElementsAre("2007|3000"));
}

TEST(TrackEvents, NameBuiltInCounters) {
  const Imported trace = Import(AppTracks() + Describe(3, Int(5, 1) + Len(8, Int(1, 2))) +
                                Packet(At(0) + Len(11, Int(9, 4) + Int(11, 3) + Int(30, 5))));
  EXPECT_THAT(trace.Rows("counters", {"name", "value"}), ElementsAre("thread_instruction_count|5"));
}

TEST(TrackEvents, AreLinkedByFlowsUntilOneEndsThem) {
  const auto slice = [](int time, const std::string& name, const std::string& flows) {
    return Packet(At(time) + Begin(Named(name) + flows)) + Packet(At(time + 5) + End());
  };
  const double id = std::bit_cast<double>(uint64_t{7});
  const Imported trace =
      Import(AppTracks() + slice(0, "post", Real(47, id)) + slice(10, "hop", Int(36, 7)) +
             slice(20, "run", Real(48, id)) + slice(30, "again", Real(47, id)) +
             slice(40, "bound", Len(6, Int(8, 7) + Int(13, 1))));
  EXPECT_THAT(trace.Rows("slices", {"name", "caused_by"}),
              ElementsAre("post|null", "hop|post", "run|hop", "again|null", "bound|again"));
  EXPECT_THAT(trace.Diagnostics(), ElementsAre());
}

TEST(TrackEvents, HoldV8Profiles) {
  const auto part = [](int time, const std::string& name, const std::string& data) {
    return Packet(At(time) + Len(11, Int(11, 1) + Named(name) + Len(4, Len(10, "data") + data) +
                                         Len(6, Int(2, 'P') + Int(6, 1))));
  };
  const std::string nodes = R"({"nodes":[{"id":1,"callFrame":{"functionName":"work"}}],
                                "samples":[1,1]})";
  const Imported trace =
      Import(AppTracks() + part(100, "Profile", Len(9, R"({"startTime":9})")) +
             part(9000, "ProfileChunk",
                  Len(11, Len(10, "cpuProfile") + Len(9, nodes)) +
                      Len(11, Len(10, "timeDeltas") + Len(12, Int(4, 1)) + Len(12, Int(4, 2)))));
  EXPECT_THAT(trace.Rows("samples", {"thread", "function", "time@raw", "weight"}),
              ElementsAre("main|work|1100|2000", "main|work|3100|0"));
  EXPECT_THAT(trace.Diagnostics(), ElementsAre());
}

}  // namespace
}  // namespace tracepivot::test
