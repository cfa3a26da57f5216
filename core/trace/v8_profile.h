// Collects one V8 CPU profile, from a .cpuprofile file or from the chunks in a Chrome trace, and
// turns it into samples. Its parts may come in any order.

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/ingest/workspace.h"
#include "core/scan/id_map.h"
#include "core/scan/json_reader.h"
#include "core/trace/samples.h"

namespace tracepivot {

class V8Profile {
 public:
  // The older form has kHead, a tree of nodes, and kTimestamps in place of kNodes and kTimeDeltas.
  enum class Part : uint8_t {
    kNodes,
    kSamples,
    kTimeDeltas,
    kTimestamps,
    kLines,  // Only in a trace's chunks.
    kStartTime,
    kEndTime,
    kHead,
  };

  // The part that a key of the profile holds, if any.
  static std::optional<Part> PartOf(std::string_view key);
  static bool IsList(Part part) { return part < Part::kStartTime; }

  // `offset` is where in the file the profile starts.
  V8Profile(Workspace& workspace, SourceFile& file, uint64_t offset);

  // Reads a time, or one or more elements of a list. Keeps nothing unless `json` is ok()
  // afterwards.
  void Read(Part part, JsonReader& json);
  // What is read from now on was written at `time`, which orders the chunks.
  void BeginChunk(int64_t time);
  // Moves the profile so that it starts at `time`. Its own times may be on another clock.
  void AnchorAt(int64_t time) { anchor_ = time; }

  [[nodiscard]] bool has_nodes() const { return !nodes_.empty(); }
  [[nodiscard]] bool has_added_samples() const { return has_added_samples_; }

  // Leaves out the time that `covered` holds, and then adds its own to it. That list is in order,
  // and its ranges do not overlap.
  void AddSamples(ThreadId thread, std::vector<TimeRange>& covered);

 private:
  static constexpr uint32_t kNoNode = KeyIndex::kAbsent;
  static constexpr StackId kNoStack = ~StackId{0};  // Of a node that is only mentioned.

  struct Node {
    uint32_t parent = kNoNode;
    std::optional<FrameId> frame;  // None for the root, and for a node that is only mentioned.
    bool is_defined = false;
    bool is_visited = false;
    int64_t hit_count = 0;
    Code url = 0;  // In `urls_`.
  };
  struct Chunk {
    int64_t time = 0;
    size_t first_sample = 0;
    size_t first_delta = 0;
    size_t first_line = 0;
    size_t sample_count = 0;
    size_t delta_count = 0;
    size_t line_count = 0;
  };
  struct TimedSample {
    int64_t time = 0;
    uint32_t node = 0;
    int32_t line = 0;  // 0 if it is unknown.
  };
  // How far a walk through the samples, in the order of their chunks, has come.
  struct Walk {
    int64_t time = 0;
    int64_t latest = INT64_MIN;      // Of a sample. A delta may be negative.
    uint64_t longest_step_back = 0;  // From the latest time so far, to that of a later sample.
    size_t timed_count = 0;
  };
  // Consecutive samples of one chunk.
  struct Stretch {
    const Chunk& chunk;
    size_t first = 0;
    size_t end = 0;
  };

  uint32_t NodeOf(int64_t id);
  uint32_t FindOrAddNode(int64_t id);
  // Returns its id. In a tree, it also reads the nodes that are nested in it.
  std::optional<int64_t> ReadNode(JsonReader& json, bool is_tree);
  void AddTimestamp(std::optional<int64_t> time);
  void ResolveStacks();
  // Settles the start and the end, and returns the time from which the deltas count.
  int64_t PlaceInTime();
  template <typename Visit>
  void ForEachStretch(Visit visit) const;
  // Each of the stretch's samples gets its time, or else null.
  std::span<const Cell> TimesOf(const Stretch& stretch, Walk& walk);
  // Adds the samples that have no time, and measures the others.
  void Survey(const Stretch& stretch, ThreadId thread, Walk& walk);
  void ListTimed(const Stretch& stretch, Walk& walk, std::vector<TimedSample>& timed);
  // The last of them lasts until `end`.
  void AddTimed(std::span<const TimedSample> timed, int64_t end, ThreadId thread,
                std::vector<TimeRange>& covered);
  // The same, where no time is covered or out of range.
  void AddAllTimed(std::span<const TimedSample> timed, int64_t end, ThreadId thread);
  void AddHitCounts(ThreadId thread);
  std::optional<Code> SourceOf(const TimedSample& sample);
  // Counts a node that the profile lacks.
  StackId StackOf(uint32_t node);
  void Add(Sample sample, uint32_t node);

  Samples& samples_;
  Diagnostics& diagnostics_;
  uint64_t offset_;
  EventId event_;
  JsonKeys keys_;

  KeyIndex node_ids_;
  std::vector<Node> nodes_;
  std::vector<uint32_t> node_of_small_id_;  // V8 counts its ids from 1.
  std::vector<StackId> stacks_;             // By node, apart so as to fit the cache.
  CellColumn sampled_nodes_;
  CellColumn deltas_;
  std::vector<Cell> batch_times_;
  std::vector<Cell> batch_nodes_;
  std::vector<int32_t> lines_;
  StringPool urls_;
  IdMap<int64_t, std::optional<Code>> sources_;  // By URL and line.
  std::vector<Chunk> chunks_;
  std::optional<int64_t> anchor_;
  std::optional<int64_t> start_time_;
  std::optional<int64_t> end_time_;
  std::optional<int64_t> last_timestamp_;
  bool has_added_samples_ = false;
};

}  // namespace tracepivot
