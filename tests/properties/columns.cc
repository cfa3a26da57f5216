#include "tests/properties/columns.h"

#include <algorithm>

#include "core/base/strings.h"
#include "tests/properties/data_set_of_trace.h"
#include "tests/reference/lookups.h"

namespace tracepivot::reference {
namespace {

ModelColumn Configured(const std::string& aggregation, const Formula& of_row) {
  return {of_row, Named(of_row.text, Aggregating(aggregation, {of_row}))};
}

ModelColumn Plain(const std::string& aggregation, std::string name,
                  std::function<Value(const Row&)> value, int time_power = 0) {
  const auto whatever_the_range = [value](const Row& row, const Range&) { return value(row); };
  return Configured(aggregation, Column(std::move(name), whatever_the_range, time_power));
}

ModelColumn TextColumn(std::string name, std::function<std::string(const Row&)> text) {
  return Plain("unique", std::move(name), [text](const Row& row) { return Text(text(row)); });
}

ModelColumn TimeColumn(std::string name, int64_t offset) {
  const auto time = [offset](const Row& row) {
    return Arithmetic('+', IntegerOrNull(row.start), Integer(offset));
  };
  return Plain("min", std::move(name), time, 1);
}

// A composed column in a filter, a key or an aggregate: its row is a group of one.
ModelColumn Composed(const std::string& name, const Formula& of_row, const Formula& of_group) {
  return {Named(name, of_row), Named(name, of_group)};
}

ModelHierarchy Stack(std::string name, bool is_folded, bool is_inverted) {
  const auto frames = [=](const Row& row) {
    Frames stack = row.stack;
    if (is_folded) stack.erase(std::unique(stack.begin(), stack.end()), stack.end());
    if (is_inverted) std::ranges::reverse(stack);
    return stack;
  };
  return {std::move(name),
          {.frames = frames, .is_inverted = is_inverted, .names = FrameNames::kFull}};
}

ModelHierarchy EachFrame(std::string name, bool is_inverted,
                         std::function<std::string(const std::string&)> reword,
                         std::optional<FrameNames> names = {}) {
  const auto frames = [=](const Row& row) {
    Frames stack;
    for (const std::string& frame : row.stack) stack.push_back(reword(frame));
    std::erase(stack, "");
    if (is_inverted) std::ranges::reverse(stack);
    return stack;
  };
  return {std::move(name), {.frames = frames, .is_inverted = is_inverted, .names = names}};
}

std::string Shortened(const std::string& frame) { return ReplaceAll(frame, "<int>", ""); }
std::string UnlessF1(const std::string& frame) { return frame.starts_with("f1") ? "" : frame; }

Frames DownToF2(const Row& row) {
  Frames kept;
  for (const std::string& frame : row.stack) {
    if (frame != "f0" && !std::ranges::contains(kept, "f2")) kept.push_back(frame);
  }
  return kept;
}

}  // namespace

Columns::Columns(bool is_nested)
    : id(Plain("unique", "id", [](const Row& row) { return Integer(row.id); })),
      start(TimeColumn("start", 0)),
      huge(Plain("sum", "huge", &Row::huge)),
      ok(Plain("unique", "ok", &Row::ok)) {
  const ModelColumn hits = Plain("sum", "hits", &Row::hits);
  const ModelColumn lookups = Plain("sum", "lookups", &Row::lookups);
  const ModelColumn clipped = Configured("sum", ClippedColumn("duration@clipped", ClippedDuration));
  ModelColumn level = Plain("avg", "level", &Row::level);
  level.of_group =
      Named("level",
            Coalesce(Aggregating("weighted_avg", {level.of_row, clipped.of_row}), level.of_group));
  const ModelColumn hit_rate = Composed("hit_rate", Calculate('/', hits.of_row, lookups.of_row),
                                        Calculate('/', hits.of_group, lookups.of_group));
  const ModelColumn duration = Plain("sum", "duration", WholeDuration, 1);
  const ModelColumn cost = Plain("sum", "owners.cost", [](const Row& row) {
    return Owners().Find(Text(Shortened(row.name)), 2);
  });
  const Formula one = Literal("1", Integer(1));
  amounts = {
      hits,
      lookups,
      level,
      clipped,
      duration,
      Configured("sum", ClippedColumn("self_time", SelfTime)),
      Plain("max", "depth", [](const Row& row) { return Integer(std::ssize(row.stack) - 1); }),
      cost,
      Plain("sum", "rates.rate",
            [](const Row& row) { return Rates().Find(Arithmetic('/', row.hits, Integer(2)), 1); }),
      hit_rate,
      Composed("miss_rate", Calculate('-', one, hit_rate.of_row),
               Calculate('-', one, hit_rate.of_group))};
  charted = {hits.of_row, level.of_row, huge.of_row, duration.of_row, cost.of_row, hit_rate.of_row};
  composed = {Named("spread", Calculate('-', Aggregating("max", {hits.of_row}),
                                        Aggregating("min", {hits.of_row}))),
              Named("hit_share", Calculate('/', hits.of_group, InScope("parent", hits.of_group)))};

  texts = {
      TextColumn("name", &Row::name),
      TextColumn("name@short", [](const Row& row) { return ReplaceAll(row.name, "<int>", ""); }),
      TextColumn("name@generic", [](const Row& row) { return Concat(row.name[0], "#"); }),
      TextColumn("process", ProcessName),
      TextColumn("process@both",
                 [](const Row& row) { return Concat(ProcessName(row), " (", row.pid, ")"); }),
      TextColumn("thread@name", ThreadName),
      TextColumn("thread@both",
                 [](const Row& row) { return Concat(ThreadName(row), " (", row.tid, ")"); }),
      Plain("unique", "owners.team",
            [](const Row& row) { return Owners().Find(Text(Shortened(row.name)), 1); }),
      Plain("unique", "tag", &Row::tag)};
  identifiers = {id,
                 start,
                 Plain("unique", "process@pid", [](const Row& row) { return Integer(row.pid); }),
                 Plain("unique", "thread@tid", [](const Row& row) { return Integer(row.tid); }),
                 TimeColumn("start@raw", kRawStart),
                 TimeColumn("start@utc", kRawStart + kCalendarOffset)};
  hierarchies = {
      Stack("stack", false, false),
      Stack("stack@folded", true, false),
      Stack("stack@inverted", false, true),
      Stack("stack@inverted_folded", true, true),
      EachFrame("stack@short", false, Shortened, FrameNames::kShort),
      EachFrame(
          "stack@inverted_generic", true,
          [](const std::string& frame) { return Concat(frame[0], "#"); }, FrameNames::kGeneric),
      EachFrame("without(stack, 'F1%')", false, UnlessF1),
      EachFrame("without(stack@inverted, 'f1%')", true, UnlessF1),
      {"without_callees(without_frame(stack, 'f0'), 'f2')", {.frames = DownToF2}},
      {"stack@functions", {.frames = &Row::stack, .is_flat = true, .names = FrameNames::kFull}},
      {is_nested ? "folder" : "stack@modules", {.frames = &Row::folder}}};
}

}  // namespace tracepivot::reference
