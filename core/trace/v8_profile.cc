#include "core/trace/v8_profile.h"

#include <algorithm>
#include <array>
#include <ranges>

#include "core/base/numbers.h"
#include "core/trace/appending.h"

namespace tracepivot {
namespace {

constexpr DiagnosticKind kUnknownNode{
    "unknown_profile_node", "Samples name a node that the profile lacks, so they have no stack."};
constexpr DiagnosticKind kBrokenParent{"broken_profile_tree",
                                       "Profile nodes have a caller that is missing or is their "
                                       "own callee. Their stacks start there."};
constexpr DiagnosticKind kUntimedSample{
    "sample_without_time", "Samples have no usable time delta, so they have no time or weight."};
constexpr DiagnosticKind kExtraDelta{"time_delta_without_sample",
                                     "The profile has more time deltas than samples."};
constexpr DiagnosticKind kNoStartTime{
    "profile_without_start", "A profile has no start time, so its samples may be shifted in time."};
constexpr DiagnosticKind kOnlyHitCounts{
    "only_hit_counts", "The profile lists no samples, so its nodes' hit counts are shown instead.",
    Severity::kNote};
constexpr DiagnosticKind kCoveredSample{
    "overlapping_profiles",
    "Several profilers sampled one thread at once. That time counts once, so the other samples "
    "were left out.",
    Severity::kNote};

// In the order in which the constructor names them.
enum NodeKey : JsonKey {
  kId = JsonKeys::kFirst,
  kParent,
  kChildren,
  kHitCount,
  kCallFrame,
  kOwnFunctionName,  // The older form has no `callFrame`.
  kOwnUrl,
  kFunctionName,
  kUrl,
};

std::optional<int64_t> ReadInteger(JsonReader& json) {
  const JsonValue value = json.Read();
  return value.type == JsonValue::Type::kInteger ? value.integer : ParseScaled(value.text, 0);
}

uint64_t Distance(int64_t earlier, int64_t later) {
  return static_cast<uint64_t>(later) - static_cast<uint64_t>(earlier);
}

// Those from `first` to `end` of a list that has `count` rows from `list_start` on.
RowBatch RowsOf(size_t list_start, size_t count, size_t first, size_t end) {
  first = std::min(first, count);
  return {static_cast<RowId>(list_start + first), std::min(end, count) - first};
}

// The first range that does not end before `time`.
auto FirstUntil(std::vector<TimeRange>& covered, int64_t time) {
  return std::ranges::lower_bound(covered, time, {}, &TimeRange::end);
}

// The first part of a sample's time that no range covers.
std::optional<TimeRange> Uncovered(TimeRange span, std::vector<TimeRange>& covered) {
  auto range = FirstUntil(covered, span.start);
  if (range != covered.end() && range->start <= span.start) {
    if (span.end <= range->end) return std::nullopt;
    span.start = (range++)->end;
  }
  if (range != covered.end()) span.end = std::min(span.end, range->start);
  return span;
}

void Cover(TimeRange span, std::vector<TimeRange>& covered) {
  const auto first = FirstUntil(covered, span.start);
  auto last = first;
  for (; last != covered.end() && last->start <= span.end; ++last) {
    span = {std::min(span.start, last->start), std::max(span.end, last->end)};
  }
  covered.insert(covered.erase(first, last), span);
}

}  // namespace

std::optional<V8Profile::Part> V8Profile::PartOf(std::string_view key) {
  constexpr auto kKeys = std::to_array<std::string_view>(
      {"nodes", "samples", "timeDeltas", "timestamps", "lines", "startTime", "endTime", "head"});
  const auto index = static_cast<size_t>(std::ranges::find(kKeys, key) - kKeys.begin());
  return index < kKeys.size() ? std::optional(static_cast<Part>(index)) : std::nullopt;
}

V8Profile::V8Profile(Workspace& workspace, SourceFile& file, uint64_t offset)
    : samples_(workspace.Source<Samples>()),
      diagnostics_(file.diagnostics),
      offset_(offset),
      event_(samples_.Event("cpu", WeightUnit::kNanoseconds)) {
  for (const char* name :
       {"id", "parent", "children", "hitCount", "callFrame", "functionName", "url"}) {
    keys_.Child(JsonKeys::kRoot, name);
  }
  for (const char* name : {"functionName", "url"}) keys_.Child(kCallFrame, name);
}

void V8Profile::BeginChunk(int64_t time) {
  chunks_.push_back({time, sampled_nodes_.size(), deltas_.size(), lines_.size()});
}

inline uint32_t V8Profile::NodeOf(int64_t id) {
  const bool is_small = static_cast<uint64_t>(id) < node_of_small_id_.size();
  const uint32_t node = is_small ? node_of_small_id_[static_cast<size_t>(id)] : kNoNode;
  return node != kNoNode ? node : FindOrAddNode(id);
}

void V8Profile::Read(Part part, JsonReader& json) {
  if (part == Part::kNodes || part == Part::kHead) {
    ReadNode(json, part == Part::kHead);
    return;
  }
  const std::optional<int64_t> value =
      part == Part::kSamples || part == Part::kLines ? ReadInteger(json) : json.ReadThousandths();
  if (!json.ok()) return;
  if (chunks_.empty()) BeginChunk(0);
  if (part == Part::kSamples) {
    sampled_nodes_.Append(value ? NodeOf(*value) : kNoNode);
    json.TakeMoreSmallIntegers([this](int64_t id) { sampled_nodes_.Append(NodeOf(id)); });
    chunks_.back().sample_count = sampled_nodes_.size() - chunks_.back().first_sample;
  } else if (part == Part::kTimeDeltas) {
    deltas_.Append(value ? Cell::Integer(*value) : Cell::Null());
    json.TakeMoreSmallIntegers(
        [this](int64_t micros) { deltas_.Append(Cell::Integer(micros * 1000)); });
    chunks_.back().delta_count = deltas_.size() - chunks_.back().first_delta;
  } else if (part == Part::kLines) {
    lines_.push_back(static_cast<int32_t>(std::clamp<int64_t>(value.value_or(0), 0, INT32_MAX)));
    ++chunks_.back().line_count;
  } else if (part == Part::kTimestamps) {
    AddTimestamp(value);
  } else {
    (part == Part::kStartTime ? start_time_ : end_time_) = value;
  }
}

void V8Profile::AddTimestamp(std::optional<int64_t> time) {
  const Number delta = time ? Number(*time) - Number(last_timestamp_.value_or(0)) : Number();
  deltas_.Append(delta.ToIntegerCell());
  ++chunks_.back().delta_count;
  if (time) last_timestamp_ = time;
}

[[gnu::noinline]] uint32_t V8Profile::FindOrAddNode(int64_t id) {
  constexpr size_t kSmallIdsPerNode = 8;
  const uint32_t node = node_ids_.Insert(id);
  if (node >= nodes_.size()) nodes_.resize(node + 1);
  if (static_cast<uint64_t>(id) < kSmallIdsPerNode * nodes_.size()) {
    const auto small = static_cast<size_t>(id);
    if (small >= node_of_small_id_.size()) node_of_small_id_.resize(2 * small + 1, kNoNode);
    node_of_small_id_[small] = node;
  }
  return node;
}

// A tree is read once it has proved whole, so JSON's limit on nesting bounds the recursion.
std::optional<int64_t> V8Profile::ReadNode(JsonReader& json, bool is_tree) {
  std::optional<int64_t> id;
  std::optional<int64_t> parent;
  std::optional<int64_t> hit_count;
  std::string_view function;
  std::string_view url;
  std::vector<int64_t> children;
  const auto read_frame = [&](JsonKey key) {
    if (key != kFunctionName && key != kUrl) return json.Skip();
    (key == kUrl ? url : function) = json.ReadText();
  };
  const auto read_child = [&] {
    const std::optional<int64_t> child = is_tree ? ReadNode(json, true) : ReadInteger(json);
    if (child) children.push_back(*child);
  };
  json.ReadObject(keys_, JsonKeys::kRoot, [&](JsonKey key) {
    if (key == kCallFrame) return json.ReadObject(keys_, kCallFrame, read_frame);
    if (key == kOwnFunctionName) return read_frame(kFunctionName);
    if (key == kOwnUrl) return read_frame(kUrl);
    if (key == kChildren) return json.ReadArray(read_child);
    if (key != kId && key != kParent && key != kHitCount) return json.Skip();
    (key == kId ? id : key == kParent ? parent : hit_count) = ReadInteger(json);
  });
  // What refers to a node without an id is counted later.
  if (!json.ok() || !id) return std::nullopt;

  const uint32_t index = NodeOf(*id);
  for (const int64_t child : children) nodes_[NodeOf(child)].parent = index;
  const uint32_t caller = parent ? NodeOf(*parent) : nodes_[index].parent;
  Node& node = nodes_[index];
  node = {.parent = caller,
          .is_defined = true,
          .hit_count = hit_count.value_or(0),
          .url = urls_.Intern(url)};
  if (function == "(root)") {
    node.parent = kNoNode;
  } else {
    node.frame = samples_.Frame(function.empty() ? "(anonymous)" : function, url);
  }
  return id;
}

void V8Profile::ResolveStacks() {
  stacks_.assign(nodes_.size(), kEmptyStack);
  std::vector<uint32_t> chain;
  for (uint32_t leaf = 0; leaf < nodes_.size(); ++leaf) {
    chain.clear();
    uint32_t known = leaf;
    for (; known != kNoNode && !nodes_[known].is_visited; known = nodes_[known].parent) {
      nodes_[known].is_visited = true;
      chain.push_back(known);
    }
    if (std::ranges::contains(chain, known)) diagnostics_.Count(kBrokenParent, offset_);
    StackId stack = known == kNoNode ? kEmptyStack : stacks_[known];
    for (const uint32_t index : std::views::reverse(chain)) {
      const Node& node = nodes_[index];
      if (node.frame) stack = samples_.Push(stack, *node.frame);
      stacks_[index] = stack;
      if (node.parent != kNoNode && !nodes_[node.parent].is_defined) {
        diagnostics_.Count(kBrokenParent, offset_);
      }
    }
  }
  for (uint32_t node = 0; node < nodes_.size(); ++node) {
    if (!nodes_[node].is_defined) stacks_[node] = kNoStack;
  }
}

int64_t V8Profile::PlaceInTime() {
  std::ranges::stable_sort(chunks_, {}, &Chunk::time);
  // The older form gives its start and end in whole seconds, and its times count from 0.
  if (last_timestamp_) {
    start_time_ = 0;
    end_time_.reset();
  }
  if (anchor_ && !last_timestamp_) {
    const Number length = Number(CellOf(end_time_), false) - Number(CellOf(start_time_), false);
    const Cell end = (Number(*anchor_) + length).ToIntegerCell();
    end_time_ = end.is_null() ? std::nullopt : std::optional(end.integer());
    start_time_ = anchor_;
  }
  if (!start_time_ && deltas_.size() > 0) diagnostics_.Count(kNoStartTime, offset_);
  return start_time_.value_or(chunks_.front().time);
}

template <typename Visit>
void V8Profile::ForEachStretch(Visit visit) const {
  for (const Chunk& chunk : chunks_) {
    const size_t count = std::max(chunk.sample_count, chunk.delta_count);
    for (size_t first = 0; first < count; first += kBatchSize) {
      visit(Stretch{chunk, first, std::min(first + kBatchSize, count)});
    }
  }
}

std::span<const Cell> V8Profile::TimesOf(const Stretch& stretch, Walk& walk) {
  const auto& [chunk, first, end] = stretch;
  batch_times_.assign(end - first, Cell::Null());
  deltas_.Read(RowsOf(chunk.first_delta, chunk.delta_count, first, end), batch_times_.data());
  int64_t time = walk.time;
  for (Cell& cell : batch_times_) {
    int64_t sum = 0;
    const bool has_time = !cell.is_null() && !__builtin_add_overflow(time, cell.integer(), &sum);
    if (has_time) time = sum;
    // Null is the smallest integer, and the next is as far out of range.
    cell = has_time ? Cell::Integer(std::max(time, Cell::kNullBits + 1)) : Cell::Null();
  }
  walk.time = time;
  return std::span(batch_times_).first(RowsOf(0, chunk.sample_count, first, end).size());
}

[[gnu::noinline]] void V8Profile::Survey(const Stretch& stretch, ThreadId thread, Walk& walk) {
  const std::span<const Cell> times = TimesOf(stretch, walk);
  Walk own = walk;
  for (size_t i = 0; i < times.size(); ++i) {
    if (times[i].is_null()) [[unlikely]] {
      diagnostics_.Count(kUntimedSample, offset_);
      const auto row = static_cast<RowId>(stretch.chunk.first_sample + stretch.first + i);
      Add({.thread = thread, .event = event_, .weight = {}}, sampled_nodes_[row].code());
      continue;
    }
    own.latest = std::max(own.latest, times[i].integer());
    own.longest_step_back =
        std::max(own.longest_step_back, Distance(times[i].integer(), own.latest));
    ++own.timed_count;
  }
  walk = own;
  diagnostics_.Count(kExtraDelta, offset_,
                     static_cast<int64_t>(stretch.end - stretch.first - times.size()));
}

[[gnu::noinline]] void V8Profile::ListTimed(const Stretch& stretch, Walk& walk,
                                            std::vector<TimedSample>& timed) {
  const auto& [chunk, first, end] = stretch;
  const std::span<const Cell> times = TimesOf(stretch, walk);
  batch_nodes_.resize(times.size());
  sampled_nodes_.Read(RowsOf(chunk.first_sample, chunk.sample_count, first, end),
                      batch_nodes_.data());
  timed.resize(timed.size() + times.size());
  auto out = timed.end() - std::ssize(times);
  for (size_t i = 0; i < times.size(); ++i) {
    if (times[i].is_null()) continue;
    *out++ = {times[i].integer(), batch_nodes_[i].code(),
              first + i < chunk.line_count ? lines_[chunk.first_line + first + i] : 0};
  }
  timed.erase(out, timed.end());
}

// Samples are added in order of time. They are listed nearly so, and only those are held back that
// a later one could still come before.
void V8Profile::AddSamples(ThreadId thread, std::vector<TimeRange>& covered) {
  ResolveStacks();
  if (sampled_nodes_.size() == 0) return AddHitCounts(thread);
  Walk walk{.time = PlaceInTime()};
  Walk whole = walk;
  ForEachStretch([&](const Stretch& stretch) { Survey(stretch, thread, whole); });
  if (whole.timed_count == 0) return;
  // After a cut, the time up to the end belongs to the samples that are lost.
  if (whole.timed_count != sampled_nodes_.size() || whole.timed_count != deltas_.size()) {
    end_time_.reset();
  }
  TimeRange span{INT64_MAX, std::max(whole.latest, end_time_.value_or(INT64_MIN))};

  std::vector<TimedSample> held;
  // A sample is sure of its place once it lies the longest step back behind the latest. The last
  // such sample stays too, since it lasts until the next.
  const auto add_sure = [&](bool is_last) {
    const auto earlier = [](const TimedSample& a, const TimedSample& b) { return a.time < b.time; };
    if (whole.longest_step_back > 0) std::stable_sort(held.begin(), held.end(), earlier);
    span.start = std::min(span.start, held.front().time);
    const auto is_sure = [&](const TimedSample& sample) {
      return Distance(sample.time, held.back().time) >= whole.longest_step_back;
    };
    const auto sure =
        static_cast<size_t>(std::ranges::partition_point(held, is_sure) - held.begin());
    const size_t count = is_last ? held.size() : std::max<size_t>(sure, 1) - 1;
    for (size_t first = 0; first < count; first += kBatchSize) {
      const size_t next = std::min(first + kBatchSize, count);
      AddTimed(std::span(held).subspan(first, next - first),
               next < held.size() ? held[next].time : span.end, thread, covered);
    }
    held.erase(held.begin(), held.begin() + static_cast<ptrdiff_t>(count));
  };
  size_t held_before = 0;
  ForEachStretch([&](const Stretch& stretch) {
    ListTimed(stretch, walk, held);
    if (held.size() <= 2 * held_before) return;  // This keeps the sorting from being quadratic.
    add_sure(false);
    held_before = held.size();
  });
  add_sure(true);
  Cover(span, covered);
}

[[gnu::noinline]] void V8Profile::AddTimed(std::span<const TimedSample> timed, int64_t end,
                                           ThreadId thread, std::vector<TimeRange>& covered) {
  if (covered.empty() && timed.front().time > -kTimeLimit && end < kTimeLimit) {
    return AddAllTimed(timed, end, thread);
  }
  for (size_t i = 0; i < timed.size(); ++i) {
    const std::optional<TimeRange> span =
        Uncovered({timed[i].time, i + 1 < timed.size() ? timed[i + 1].time : end}, covered);
    if (!span) {
      diagnostics_.Count(kCoveredSample, offset_);
      continue;
    }
    Add({.thread = thread,
         .event = event_,
         .weight = Number(span->end) - Number(span->start),
         .time = span->start,
         .source = SourceOf(timed[i])},
        timed[i].node);
  }
}

inline StackId V8Profile::StackOf(uint32_t node) {
  if (node != kNoNode && stacks_[node] != kNoStack) return stacks_[node];
  diagnostics_.Count(kUnknownNode, offset_);
  return kEmptyStack;
}

[[gnu::noinline]] void V8Profile::AddAllTimed(std::span<const TimedSample> timed, int64_t end,
                                              ThreadId thread) {
  std::vector<Cell> times(timed.size());
  std::vector<Cell> stacks(timed.size());
  std::vector<Cell> weights(timed.size());
  std::vector<Cell> sources(lines_.empty() ? 0 : timed.size());
  for (size_t i = 0; i < timed.size(); ++i) {
    times[i] = Cell::Integer(timed[i].time);
    stacks[i] = Cell::Integer(StackOf(timed[i].node));
    weights[i] = Cell::Integer((i + 1 < timed.size() ? timed[i + 1].time : end) - timed[i].time);
  }
  for (size_t i = 0; i < sources.size(); ++i) sources[i] = CellOf(SourceOf(timed[i]));
  samples_.AddAll({thread, event_, times, stacks, weights, sources});
  has_added_samples_ = true;
}

std::optional<Code> V8Profile::SourceOf(const TimedSample& sample) {
  if (sample.line == 0 || sample.node == kNoNode || !nodes_[sample.node].is_defined) {
    return std::nullopt;
  }
  const Code url = nodes_[sample.node].url;
  const auto [known, is_new] =
      sources_.try_emplace(KeyIndex::Pair(url, static_cast<uint32_t>(sample.line)));
  if (is_new) known->second = samples_.SourceLine(urls_[url], sample.line);
  return known->second;
}

void V8Profile::AddHitCounts(ThreadId thread) {
  for (uint32_t node = 0; node < nodes_.size(); ++node) {
    if (nodes_[node].hit_count <= 0) continue;
    diagnostics_.Count(kOnlyHitCounts, offset_);
    const EventId hits = samples_.Event("samples", WeightUnit::kCount);
    Add({.thread = thread, .event = hits, .weight = nodes_[node].hit_count}, node);
  }
}

void V8Profile::Add(Sample sample, uint32_t node) {
  sample.stack = StackOf(node);
  sample.offset = offset_;
  samples_.Add(sample);
  has_added_samples_ = true;
}

}  // namespace tracepivot
