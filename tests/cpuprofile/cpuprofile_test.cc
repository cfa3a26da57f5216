#include <gmock/gmock.h>

#include <map>

#include "core/base/numbers.h"
#include "tests/support/imported.h"

namespace tracepivot::cpuprofile {

Plugin MakePlugin();

namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

constexpr std::string_view kNodes = R"json("nodes":[
    {"id":3,"callFrame":{"functionName":"","url":"b.js"},"hitCount":2},
    {"id":1,"callFrame":{"functionName":"(root)"},"children":[2]},
    {"id":2,"callFrame":{"functionName":"main","url":"a.js"},"children":[3],"hitCount":1},
    {"id":4,"parent":2,"callFrame":{"functionName":"leaf","url":"a.js"}}])json";

test::Imported Import(std::string_view rest) {
  return {MakePlugin(), Concat("{", kNodes, rest), {.chunk_size = 3}};
}

std::vector<std::string> Weights(const test::Imported& profile) {
  return profile.Rows("samples", {"function", "weight"});
}

TEST(CpuProfile, NodesNameChildrenOrAParent) {
  const test::Imported profile =
      Import(R"(,"startTime":0,"endTime":9,"samples":[2,3,4],"timeDeltas":[1,2,3]})");
  EXPECT_THAT(profile.Rows("samples", {"stack", "module", "time@raw", "weight"}),
              ElementsAre("main|a.js|1000|2000", "main;(anonymous)|b.js|3000|3000",
                          "main;leaf|a.js|6000|3000"));
  EXPECT_THAT(profile.Diagnostics(), IsEmpty());
}

TEST(CpuProfile, NegativeDeltasAreAddedUpAndThenSorted) {
  EXPECT_THAT(
      Weights(Import(R"(,"timeDeltas":[10,30,-5],"samples":[2,3,4],"startTime":0,"endTime":60})")),
      ElementsAre("main|25000", "leaf|5000", "(anonymous)|20000"));
}

TEST(CpuProfile, ALongProfileIsSortedHoweverFarItStepsBack) {
  constexpr int64_t kCount = 2 * kBatchSize + 100;
  for (const int64_t step_back : {0, 25, 30'000}) {
    std::string samples;
    std::string deltas;
    std::multimap<int64_t, std::string> by_time;
    for (int64_t i = 0, time = 0; i < kCount; ++i) {
      const int64_t delta = i % kBatchSize == 0 ? -step_back : 5 * (i % 5);
      by_time.emplace(time += delta, i % 3 == 0 ? "main" : "leaf");
      samples += Concat(i == 0 ? "" : ",", i % 3 == 0 ? 2 : 4);
      deltas += Concat(i == 0 ? "" : ",", delta);
    }
    std::vector<std::string> expected;
    for (auto at = by_time.begin(); at != by_time.end(); ++at) {
      const int64_t end = std::next(at) == by_time.end() ? 99'000 : std::next(at)->first;
      expected.push_back(Concat(at->second, '|', (end - at->first) * 1000));
    }
    const std::string text = Concat("{", kNodes, R"(,"startTime":0,"endTime":99000,"samples":[)",
                                    samples, R"(],"timeDeltas":[)", deltas, "]}");
    EXPECT_EQ(Weights({MakePlugin(), text}), expected) << step_back;
  }
}

TEST(CpuProfile, NodesMayHaveAnyIds) {
  const test::Imported profile(MakePlugin(), R"({"nodes":[
      {"id":9,"callFrame":{"functionName":"a"}},{"id":-1,"callFrame":{"functionName":"b"}},
      {"id":4294967305,"callFrame":{"functionName":"c"}},{"id":0,"callFrame":{"functionName":"d"}}],
      "startTime":0,"samples":[9,0,4294967305,-1,9],"timeDeltas":[1,1,1,1,1]})");
  EXPECT_THAT(profile.Rows("samples", {"function"}), ElementsAre("a", "d", "c", "b", "a"));
}

TEST(CpuProfile, ASampleWhoseTimeIsOutOfRangeIsCounted) {
  const test::Imported profile =
      Import(R"(,"startTime":0,"samples":[2,4,3],"timeDeltas":[1,2,5000000000000000]})");
  EXPECT_THAT(profile.Rows("samples", {"function"}), ElementsAre("main", "leaf"));
  EXPECT_EQ(profile.Diagnostics().size(), 1U);
}

TEST(CpuProfile, TheLastSampleWeighsNothingWithoutALaterEnd) {
  for (const char* end : {"}", R"(,"endTime":2})"}) {
    EXPECT_THAT(
        Weights(Import(Concat(R"(,"startTime":0,"samples":[2,4],"timeDeltas":[1,2])", end))),
        ElementsAre("main|2000", "leaf|0"));
  }
}

TEST(CpuProfile, ACutInventsNoTime) {
  const test::Imported profile =
      Import(R"(,"startTime":0,"endTime":900,"samples":[2,4,3],"timeDeltas":[1,2,30)");
  EXPECT_THAT(Weights(profile), UnorderedElementsAre("main|2000", "leaf|0", "(anonymous)|null"));
  EXPECT_THAT(profile.Diagnostics(), ElementsAre("truncated x 1", "sample_without_time x 1"));
}

TEST(CpuProfile, HitCountsStandInForSamples) {
  EXPECT_THAT(Import("}").Rows("samples", {"function", "event", "weight"}),
              ElementsAre("(anonymous)|samples|2", "main|samples|1"));
}

TEST(CpuProfile, ABrokenTreeLosesNoSample) {
  const test::Imported profile(MakePlugin(), R"({"nodes":[
      {"id":1,"parent":2,"callFrame":{"functionName":"a"}},
      {"id":2,"parent":1,"callFrame":{"functionName":"b"}},
      {"id":3,"parent":9,"callFrame":{"functionName":"c"}}],
      "startTime":0,"endTime":4,"samples":[1,3,8],"timeDeltas":[1,1,1]})");
  EXPECT_THAT(profile.Rows("samples", {"stack", "weight"}),
              ElementsAre("b;a|1000", "c|1000", "null|1000"));
  EXPECT_THAT(profile.Diagnostics(),
              ElementsAre("broken_profile_tree x 2", "unknown_profile_node x 1"));
}

TEST(CpuProfile, ReadsTheOlderForm) {
  const test::Imported profile(MakePlugin(), R"json({"head":{"functionName":"(root)","id":1,
      "hitCount":0,"children":[{"functionName":"a","url":"a.js","id":2,
        "children":[{"children":[],"functionName":"","id":3}]}]},
      "startTime":7,"endTime":8,"samples":[2,3,2],"timestamps":[7000100,7000130,7000200]})json");
  EXPECT_THAT(profile.Rows("samples", {"stack", "module", "time@raw", "weight"}),
              ElementsAre("a|a.js|7000100000|30000", "a;(anonymous)|null|7000130000|70000",
                          "a|a.js|7000200000|0"));
}

TEST(CpuProfile, SaysThatAProfileIsEmpty) {
  const test::Imported profile(MakePlugin(), R"({"nodes":[{"id":1,"callFrame":{}}],"samples":[]})");
  EXPECT_THAT(profile.Rows("diagnostics", {"message"}), ElementsAre(testing::HasSubstr("empty")));
}

TEST(CpuProfile, ReadsTheInspectorsReply) {
  const std::string json =
      Concat(R"({"id":1,"result":{"profile":{)", kNodes,
             R"(,"startTime":0,"endTime":2,"samples":[2],"timeDeltas":[1]}}})");
  EXPECT_THAT(Weights({MakePlugin(), json}), ElementsAre("main|1000"));
}

TEST(CpuProfile, LeavesOtherJsonAlone) {
  for (const char* text : {R"({"nodes":[{"id":1}],"samples":[1]})", R"({"traceEvents":[]})",
                           "{\"samples\":[1]}\n{\"samples\":[2]}\n"}) {
    EXPECT_EQ(MakePlugin().sniff({text, true}), Confidence::kNo) << text;
  }
  EXPECT_EQ(MakePlugin().sniff({R"({"samples":[1,2,3,)", false}), Confidence::kLikely);
}

TEST(CpuProfile, ReadsARecordingOfNode) {
  const test::Imported profile(MakePlugin(),
                               test::ReadFile("tests/data/cpuprofile/node.cpuprofile"));
  int64_t total = 0;
  for (const std::string& weight : profile.Rows("samples", {"weight"})) {
    total += ParseInteger(weight).value_or(0);
  }
  EXPECT_EQ(total, 127'917'000);  // From the first sample to `endTime`.
  EXPECT_THAT(profile.Rows("samples", {"function", "module"}),
              testing::Contains("fibonacci|file:///app/primes.js"));
  EXPECT_THAT(profile.Diagnostics(), IsEmpty());
}

}  // namespace
}  // namespace tracepivot::cpuprofile
