#include <gmock/gmock.h>

#include "plugins/pprof/pprof_plugin.h"
#include "tests/support/imported.h"
#include "tests/support/proto_writer.h"

namespace tracepivot::test {
namespace {

using testing::ElementsAre;

// Location 2 has `leaf` inlined into `caller`. Location 3 has no symbol.
std::string Profile(const std::string& samples) {
  std::string profile = Len(1, Int(1, 1) + Int(2, 2)) + Len(1, Int(1, 3) + Int(2, 4)) + samples;
  profile += Len(3, Int(1, 1) + Int(5, 8));
  profile += Len(4, Int(1, 1) + Int(2, 1) + Len(4, Int(1, 1)));
  profile += Len(4, Int(1, 2) + Int(2, 1) + Len(4, Int(1, 3)) + Len(4, Int(1, 2)));
  profile += Len(4, Int(1, 3) + Int(3, 0xbeef));
  for (const int id : {1, 2, 3}) profile += Len(5, Int(1, id) + Int(2, id + 4));
  for (const char* text : {"", "samples", "count", "cpu", "milliseconds", "main", "caller", "leaf",
                           "/bin/app", "route", "/home"}) {
    profile += Len(6, text);
  }
  return profile;
}

Imported Import(const std::string& bytes) { return {pprof::MakePlugin(), bytes}; }

TEST(Pprof, HasARowForEachSampleTypeAndAFrameForEachInlinedFunction) {
  const Imported profile = Import(Profile(Len(2, Packed(1, {2, 1}) + Packed(2, {3, 30}))));
  EXPECT_THAT(profile.Rows("samples", {"event", "weight", "function", "module", "stack"}),
              ElementsAre("samples|3|leaf|/bin/app|main;caller;leaf",
                          "cpu|30000000|leaf|/bin/app|main;caller;leaf"));
  EXPECT_THAT(profile.Diagnostics(), ElementsAre());
}

TEST(Pprof, ReadsUnpackedNumbersLabelsAndBareAddresses) {
  const std::string sample = Int(1, 3) + Int(2, -1) + Int(2, 0) + Len(3, Int(1, 9) + Int(2, 10));
  EXPECT_THAT(Import(Profile(Len(2, sample))).Rows("samples", {"weight", "stack", "args.route"}),
              ElementsAre("-1|0xbeef|/home", "0|0xbeef|/home"));
}

TEST(Pprof, JoinsLocationsThatComeInSeveralFields) {
  const std::string values = Packed(2, {1, 1});
  const Imported profile = Import(Profile(Len(2, Packed(1, {3, 2}) + values + Int(1, 1)) +
                                          Len(2, Int(1, 3) + Packed(1, {1}) + values)));
  EXPECT_THAT(profile.Rows("samples", {"stack"}),
              ElementsAre("main;caller;leaf;0xbeef", "main;caller;leaf;0xbeef", "main;0xbeef",
                          "main;0xbeef"));
}

TEST(Pprof, ASkippedSampleShiftsNoValueOrLabelOfTheManyAfterIt) {
  std::string samples = Len(2, Packed(2, {7, 7, 7}) + Len(3, Int(1, 9) + Int(3, 7)));
  std::vector<std::string> expected;
  for (uint64_t i = 0; i < kBatchSize + 10; ++i) {
    const bool is_odd = i % 2 == 1;
    samples += Len(2, Packed(1, {is_odd ? 1U : 3U}) + Packed(2, {i, 0}) +
                          (is_odd ? Len(3, Int(1, 9) + Int(3, static_cast<int64_t>(i))) : ""));
    const std::string rest = is_odd ? Concat("|main|", i) : "|0xbeef|null";
    expected.insert(expected.end(), {Concat(i, rest), Concat(0, rest)});
  }
  const Imported profile = Import(Profile(samples));
  EXPECT_EQ(profile.Rows("samples", {"weight", "function", "args.route"}), expected);
  EXPECT_THAT(profile.Diagnostics(), ElementsAre("wrong_value_count x 1"));
}

TEST(Pprof, RanksByTheDefaultSampleTypeOrElseTheLast) {
  const std::string profile = Profile(Len(2, Packed(1, {1}) + Packed(2, {1, 1})));
  const auto ranked_by = [](const Imported& imported) {
    return imported.table("samples")->presets().front().view.sort.front().formula;
  };
  EXPECT_EQ(ranked_by(Import(profile)), "\"weight.cpu\"");
  EXPECT_EQ(ranked_by(Import(profile + Int(14, 1))), "\"weight.samples\"");
}

TEST(Pprof, CountsWhatIsMissing) {
  const Imported profile = Import(Profile(Len(2, Packed(1, {9}) + Packed(2, {1, 1})) +
                                          Len(2, Packed(1, {1}) + Packed(2, {1}))) +
                                  Len(6, "cut short").substr(0, 5));
  EXPECT_THAT(profile.Rows("samples", {"stack"}), ElementsAre("[unknown]", "[unknown]"));
  EXPECT_THAT(profile.Diagnostics(),
              ElementsAre("truncated x 1", "missing_record x 1", "wrong_value_count x 1"));
}

TEST(Pprof, IsNotMistakenForTextOrOtherProtobuf) {
  const auto sniff = [](const std::string& bytes) {
    return pprof::MakePlugin().sniff({bytes, true});
  };
  EXPECT_EQ(sniff(Profile("")), Confidence::kCertain);
  EXPECT_EQ(sniff("\nname,count\nHal,8\n"), Confidence::kNo);
  EXPECT_EQ(sniff("H1H2H3H4P5"), Confidence::kNo);
  EXPECT_EQ(sniff(Len(1, Int(8, 1) + Len(11, "")) + Len(1, "") + Len(1, "")), Confidence::kNo);
}

TEST(Pprof, KnowsEverySpellingOfAUnit) {
  const auto weight = [](const std::string& unit) {
    return Import(Len(1, Int(1, 1) + Int(2, 2)) + Len(2, Int(2, 3)) + Len(6, "") + Len(6, "cost") +
                  Len(6, unit))
        .Rows("samples", {"weight"})
        .front();
  };
  EXPECT_EQ(weight("Nanosecond"), "3");
  EXPECT_EQ(weight("us"), "3000");
  EXPECT_EQ(weight("secs"), "3000000000");
  EXPECT_EQ(weight("hrs"), "10800000000000");
  EXPECT_EQ(weight("MB"), "3145728");
  EXPECT_EQ(weight("kbytes"), "3072");
  EXPECT_EQ(weight("objects"), "3");
}

TEST(Pprof, HasTheLineOfTheInnermostFunction) {
  const std::string place =
      Len(4, Int(1, 4) + Len(4, Int(1, 4) + Int(2, 16)) + Len(4, Int(1, 1) + Int(2, 90))) +
      Len(5, Int(1, 4) + Int(2, 7) + Int(4, 11));
  EXPECT_THAT(
      Import(Profile(Len(2, Packed(1, {4, 1}) + Packed(2, {1, 1})) + place) + Len(6, "leaf.go"))
          .Rows("samples", {"source"}),
      ElementsAre("leaf.go:16", "leaf.go:16"));
}

}  // namespace
}  // namespace tracepivot::test
