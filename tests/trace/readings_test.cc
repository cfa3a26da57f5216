// Counters and samples.

#include "tests/trace/built.h"

namespace tracepivot::test {
namespace {

using testing::ElementsAre;

TEST(Counters, HoldUntilTheNextReadingOfTheirSeries) {
  const Imported trace = Built([](Builders& b) {
    const SeriesId heap = b.counters.Series({b.Thread(), "heap", "bytes"});
    const SeriesId load = b.counters.Series({b.Thread(), "load", "", 3});
    EXPECT_EQ(b.counters.Series({b.Thread(), "heap", "bytes"}), heap);
    b.counters.Add(heap, 30, 2, 0);
    b.counters.Add(load, 15, 0.5, 0);
    b.counters.Add(heap, 10, 1, 0);
  });
  EXPECT_THAT(
      trace.Rows("counters", {"name", "time", "value", "duration", "duration@clipped", "cpu"}),
      ElementsAre("heap|20|2|null|0|null", "load|5|0.5|null|15|3", "heap|0|1|20|20|null"));
}

TEST(Counters, KeepWholeValuesExact) {
  const Imported trace = Built([](Builders& b) {
    const SeriesId series = b.counters.Series({b.Thread(), "n"});
    b.counters.Add(series, 0, int64_t{9'007'199'254'740'993}, 0);
    b.counters.Add(series, 1, 2.0, 0);
  });
  EXPECT_THAT(trace.Rows("counters", {"value"}), ElementsAre("9007199254740993", "2"));
}

void AddTwoEvents(Builders& b) {
  StackId stack = kEmptyStack;
  for (const auto& [function, module] :
       {std::pair("main", "app"), {"walk", "app"}, {"walk", "app"}, {"read", "libc"}}) {
    stack = b.samples.Push(stack, b.samples.Frame(function, module));
  }
  b.samples.Add({b.Thread(), b.samples.Event("cycles", WeightUnit::kCount, "cycles:u"), stack, 5});
  b.samples.Add({b.Thread(), b.samples.Event("cpu", WeightUnit::kNanoseconds), kEmptyStack, 7});
}

TEST(Samples, HaveStacksInEveryForm) {
  EXPECT_THAT(Built(AddTwoEvents)
                  .Rows("samples", {"function", "module", "stack", "stack@folded",
                                    "stack@inverted_folded", "stack@modules"}),
              ElementsAre("read|libc|main;walk;walk;read|main;walk;read|read;walk;main|app;libc",
                          "null|null|null|null|null|null"));
}

TEST(Samples, KeepTheWeightsOfEventsApart) {
  const Imported trace = Built(AddTwoEvents);
  EXPECT_THAT(trace.Rows("samples", {"event", "event@full", "weight.cycles", "weight.cpu"}),
              ElementsAre("cycles|cycles:u|5|null", "cpu|cpu|null|7"));
  const Table& table = *trace.table("samples");
  EXPECT_EQ(table.FindColumn("weight")->values.projection->type(), kIntegerType);
  EXPECT_EQ(table.FindColumn("weight.cpu")->values.projection->type(), kDurationType);
  EXPECT_EQ(table.presets().front().view.columns.front().formula, "\"weight.cpu\"");
  for (const Preset& preset : table.presets()) {
    for (const Field& column : preset.view.columns) EXPECT_NE(column.formula, "weight");
  }
}

TEST(Samples, OfTimeAloneWeighDurations) {
  const Imported trace = Built([](Builders& b) {
    b.samples.Event("unused", WeightUnit::kBytes);
    b.samples.Add({b.Thread(), b.samples.Event("cpu", WeightUnit::kNanoseconds)});
  });
  EXPECT_EQ(trace.table("samples")->FindColumn("weight")->values.projection->type(), kDurationType);
}

}  // namespace
}  // namespace tracepivot::test
