#include "plugins/spans/span_tree.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "core/base/hash_map.h"
#include "core/trace/appending.h"

namespace tracepivot::spans {
namespace {

constexpr DiagnosticKind kMissingParent{
    "missing_parent", "Spans whose parents are in none of the files are shown as roots.",
    Severity::kNote};
constexpr DiagnosticKind kRepeatedId{
    "repeated_span_id",
    "Spans that repeat an id of their trace are rows of their own, and have no children."};
constexpr DiagnosticKind kCycle{"span_cycle",
                                "Spans that are their own ancestors are shown as roots."};

// Finds a span by its trace and id, in the asker's own file if that has it.
//
// In Zipkin, a client and a server may each report their half of a call under one id. The server's
// half then becomes the child of the client's. A span that names that id as its parent goes beneath
// the half of its own service:
//
//   id 7, service web, the client's half
//     id 7, service db, the server's half
//       parent 7, service db
//     parent 7, service web
class SpanIndex {
 public:
  static constexpr uint32_t kAny = ~uint32_t{0};

  SpanIndex(const SpanRows& rows, bool has_many_files)
      : rows_(rows), has_many_files_(has_many_files) {}

  // For a server's half, `service` is its own. For any other span it is kAny. Returns false if the
  // row's file has that span already.
  bool Add(RowId row, uint32_t service) {
    const uint32_t span = spans_.Insert(KeyOf(row, rows_.id[row]));
    has_halves_ |= service != kAny;
    if (has_many_files_) AddIn(kAny, span, service, row);
    return AddIn(rows_.file[row].code(), span, service, row) == row;
  }

  // The span of that id in the trace of the row `asker`. Of the halves of a call, it is the
  // server's if `service` is the server's own, and otherwise the client's.
  [[nodiscard]] std::optional<RowId> Find(RowId asker, Cell id, uint32_t service) const {
    const uint32_t span = spans_.Find(KeyOf(asker, id));
    if (span == KeyIndex::kAbsent) return std::nullopt;
    for (const uint32_t file : {rows_.file[asker].code(), kAny}) {
      for (const uint32_t owner : {has_halves_ ? service : kAny, kAny}) {
        const uint32_t scope = scopes_.Find(KeyIndex::Pair(file, owner));
        const uint32_t entry = entries_.Find(KeyIndex::Pair(span, scope));
        if (entry != KeyIndex::kAbsent) return found_[entry];
      }
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] int64_t KeyOf(RowId row, Cell id) const {
    return KeyIndex::Pair(rows_.trace[row].code(), id.code());
  }
  RowId AddIn(uint32_t file, uint32_t span, uint32_t service, RowId row) {
    const uint32_t scope = scopes_.Insert(KeyIndex::Pair(file, service));
    return found_[FindOrAppend(entries_, KeyIndex::Pair(span, scope), found_, row)];
  }

  const SpanRows& rows_;
  bool has_many_files_;
  bool has_halves_ = false;
  KeyIndex spans_;    // (trace, id)
  KeyIndex scopes_;   // (file, service)
  KeyIndex entries_;  // (span, scope)
  std::vector<RowId> found_;
};

}  // namespace

SpanTree::SpanTree(SpanRows& rows, Workspace& workspace)
    : rows_(rows), workspace_(workspace), places_(rows.size()), stacks_(rows.names) {
  FindParents();
  BreakCycles();

  // Group r holds the children of row r, and group `size + t` the roots of trace t.
  const RowId size = rows.size();
  RowGroups children(size, size + rows.traces.size(), [&](RowId row) {
    return places_[row].parent != kNoRow ? places_[row].parent : size + rows.trace[row].code();
  });
  std::vector<TimedRow> scratch;
  for (uint32_t group = 0; group < children.size(); ++group) {
    if (children[group].size() > 1) SortByTime(children[group], rows.start, scratch);
  }
  first_pieces_.push_back(0);
  for (RowId row = 0; row < size; ++row) AddPieces(row, children[row]);
  for (Code trace = 0; trace < rows.traces.size(); ++trace) Walk(trace, children);
}

void SpanTree::Count(const DiagnosticKind& kind, RowId row) {
  workspace_.file(rows_.file[row].code()).diagnostics.Count(kind, std::nullopt);
}

void SpanTree::FindParents() {
  const auto is = [this](RowId row, SpanKind kind) {
    return rows_.kind[row].code() == std::to_underlying(kind);
  };
  const auto service_of = [this](RowId row) {
    return rows_.service[row].is_null() ? rows_.services.size() : rows_.service[row].code();
  };
  const auto is_server = [&](RowId row) {
    return is(row, SpanKind::kServer) || rows_.is_shared[row].is_true();
  };
  // The first span that is added with an id keeps it, so spans are added in four turns. A server's
  // half must find its client's, so servers come after the others: turns 1 and 3. A span without a
  // duration may only add tags to one that was reported earlier, so those come last: turns 2 and 3.
  RowGroups turns(rows_.size(), 4, [&](RowId row) {
    if (rows_.id[row].is_null()) return 4;
    return (rows_.duration[row].is_null() ? 2 : 0) + (is_server(row) ? 1 : 0);
  });
  SpanIndex index(rows_, workspace_.file_count() > 1);
  HashMap<RowId, RowId> server_of_client;
  for (uint32_t turn = 0; turn < turns.size(); ++turn) {
    for (const RowId row : turns[turn]) {
      const std::optional<RowId> client =
          turn % 2 == 1 ? index.Find(row, rows_.id[row], SpanIndex::kAny) : std::nullopt;
      const bool is_half = client && !is_server(*client) &&
                           (rows_.is_shared[row].is_true() || is(*client, SpanKind::kClient));
      if (is_half) {
        places_[row].parent = *client;
        server_of_client.try_emplace(*client, row);
      }
      const bool is_new = index.Add(row, is_half ? service_of(row) : SpanIndex::kAny);
      if (!is_new && turn < 2) Count(kRepeatedId, row);
    }
  }
  for (RowId row = 0; row < rows_.size(); ++row) {
    if (places_[row].parent != kNoRow || rows_.parent_id[row].is_null()) continue;
    const RowId parent = index.Find(row, rows_.parent_id[row], service_of(row)).value_or(kNoRow);
    if (parent == kNoRow) Count(kMissingParent, row);
    // A proxy may report the server's half of a call, and the service behind it the children. So a
    // child in any service but the client's belongs beneath the server's half.
    const auto server = server_of_client.find(parent);
    const bool is_remote =
        server != server_of_client.end() && service_of(parent) != service_of(row);
    places_[row].parent = is_remote ? server->second : parent;
  }
}

void SpanTree::BreakCycles() {
  std::vector<RowId> reached_from(rows_.size(), kNoRow);
  for (RowId first = 0; first < rows_.size(); ++first) {
    RowId row = first;
    for (; row != kNoRow && reached_from[row] == kNoRow; row = places_[row].parent) {
      reached_from[row] = first;
    }
    if (row == kNoRow || reached_from[row] != first) continue;
    places_[row].parent = kNoRow;
    Count(kCycle, row);
  }
}

void SpanTree::AddPieces(RowId row, std::span<const RowId> children) {
  // Empty for a span that lacks its start or its duration.
  const auto time_of = [this](RowId span) {
    const Cell start = rows_.start[span];
    if (start.is_null()) return TimeRange();
    return TimeRange{start.integer(), EndOf(start.integer(), rows_.duration[span].integer())};
  };
  TimeRange rest = time_of(row);
  int64_t covered = 0;
  for (const RowId child : children) {
    const TimeRange time = time_of(child);
    const TimeRange added{std::max(time.start, rest.start), std::min(time.end, rest.end)};
    if (added.end <= added.start) continue;
    pieces_.push_back({added, covered});
    covered += added.end - added.start;
    rest.start = added.end;
  }
  first_pieces_.push_back(static_cast<uint32_t>(pieces_.size()));
}

int64_t SpanTree::CoveredBefore(RowId row, int64_t time) const {
  const Piece* first = pieces_.data() + first_pieces_[row];
  const Piece* later =
      std::partition_point(first, pieces_.data() + first_pieces_[row + 1],
                           [time](const Piece& at) { return at.time.start < time; });
  if (later == first) return 0;
  const Piece& last = later[-1];
  return last.covered_before + (std::min(time, last.time.end) - last.time.start);
}

void SpanTree::Walk(Code trace, RowGroups& children) {
  const std::span<RowId> roots = children[rows_.size() + trace];
  const auto timed =
      std::ranges::find_if(roots, [this](RowId row) { return !rows_.start[row].is_null(); });
  roots_.push_back(timed != roots.end() ? *timed : roots.empty() ? kNoRow : roots.front());

  std::vector<RowId> waiting(roots.rbegin(), roots.rend());
  for (uint32_t position = 0; !waiting.empty(); ++position) {
    const RowId row = waiting.back();
    waiting.pop_back();
    Place& place = places_[row];
    const Cell name = rows_.name[row];
    place.stack =
        stacks_.Child(place.parent == kNoRow ? PathTree::kRoot : places_[place.parent].stack,
                      name.is_null() ? rows_.names.Intern("(unnamed)") : name.code());
    place.position = position;
    waiting.insert(waiting.end(), children[row].rbegin(), children[row].rend());
  }
}

}  // namespace tracepivot::spans
