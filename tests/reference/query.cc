#include "tests/reference/query.h"

#include <algorithm>
#include <utility>

#include "tests/reference/lookups.h"

namespace tracepivot::reference {
namespace {

std::optional<TimeRange> ToTimeRange(const Range& range) {
  return range ? std::optional(TimeRange{range->start, range->end}) : std::nullopt;
}

// Callers start at a frame's innermost call, and callees at its outermost.
Key Focused(const Key& key, const Focus& focus) {
  return {.frames =
              [key, focus](const Row& row) {
                Frames frames = key.frames(row);
                if (key.is_inverted != focus.callers) std::ranges::reverse(frames);
                return Frames(std::ranges::find(frames, focus.frame), frames.end());
              },
          .ends_at_top = focus.callers};
}

std::string InForm(const std::string& name, FrameNames form) {
  if (form == FrameNames::kFull || name == "src") return name;
  return form == FrameNames::kShort ? ReplaceAll(name, "<int>", "") : Concat(name[0], "#");
}

// A function can be named in any of its forms, whichever the stack shows.
bool IsMeant(const std::string& text, const std::string& frame, std::optional<FrameNames> names) {
  if (text.ends_with('%')) return frame.starts_with(text.substr(0, text.size() - 1));
  if (!names) return frame == text;
  return frame == InForm(text, *names) || text == InForm(frame, FrameNames::kShort) ||
         text == InForm(frame, FrameNames::kGeneric);
}

bool Has(const std::vector<StackTransform>& transforms, const char* kind, const std::string& frame,
         std::optional<FrameNames> names) {
  return std::ranges::any_of(transforms, [&](const StackTransform& transform) {
    return transform.kind == kind && IsMeant(transform.text, frame, names);
  });
}

Key Transformed(Key key, const std::vector<StackTransform>& transforms) {
  key.frames = [whole = key, transforms](const Row& row) {
    Frames frames = whole.frames(row);
    if (whole.is_inverted) std::ranges::reverse(frames);
    Frames kept;
    for (const std::string& frame : frames) {
      const auto has = [&](const char* kind) { return Has(transforms, kind, frame, whole.names); };
      if (has("hide_frame") || has("hide_pattern")) continue;
      kept.push_back(frame);
      if (has("fold")) break;
    }
    if (whole.is_inverted) std::ranges::reverse(kept);
    return kept;
  };
  return key;
}

// By the first hierarchy among the keys, or else by the stack.
bool IsDropped(const Query& query, const Row& row) {
  const auto first =
      std::ranges::find_if(query.groups, [](auto& group) { return !!group.key.frames; });
  const bool has_key = first != query.groups.end();
  const std::optional<FrameNames> names = has_key ? first->key.names : FrameNames::kFull;
  return std::ranges::any_of(
      has_key ? first->key.frames(row) : row.stack,
      [&](const std::string& frame) { return Has(query.transforms, "drop", frame, names); });
}

// What a line is sorted by: one value, or the frames of a path. Empty for null.
struct SortValue {
  std::vector<Value> parts;
  bool descending = false;
};

SortValue SortValueOf(const Value& value, const Field& sort) {
  if (value.is_null()) return {};
  return {{sort.absolute ? Absolute(value) : value}, sort.descending};
}

SortValue SortValueOfKey(const Group& group, const Field& sort) {
  SortValue path = SortValueOf(group.label, sort);
  for (const Group* above = group.parent; above->key_index == group.key_index;
       above = above->parent) {
    path.parts.insert(path.parts.begin(), above->label);
  }
  return path;
}

bool IsBefore(const std::vector<SortValue>& a, const std::vector<SortValue>& b) {
  const auto is_less = [](const Value& x, const Value& y) { return Compare(x, y) < 0; };
  for (size_t i = 0; i < a.size(); ++i) {
    if (a[i].parts.empty() != b[i].parts.empty()) return b[i].parts.empty();
    if (std::ranges::lexicographical_compare(a[i].parts, b[i].parts, is_less)) {
      return !a[i].descending;
    }
    if (std::ranges::lexicographical_compare(b[i].parts, a[i].parts, is_less)) {
      return a[i].descending;
    }
  }
  return false;
}

}  // namespace

View Query::ToView() const {
  View view{.table = "slices",
            .filter = filter ? filter->text : "",
            .having = having ? having->text : "",
            .range = ToTimeRange(range),
            .baseline_range = ToTimeRange(baseline_range),
            .focus = focus,
            .expansion = expansion,
            .chart = {.value = chart_value.text, .of = chart_of.text, .scale = chart_scale},
            .lookups = {Owners().lookup, Rates().lookup},
            .transforms = transforms};
  if (during) view.during = {.filter = during->filter.text, .on = during->on};
  if (spread) view.spread = spread->field;
  if (run) view.run = run->field;
  for (const GroupKey& group : groups) view.groups.push_back(group.field);
  for (const Measure& column : columns) view.columns.push_back(column.field);
  for (const Field& column : hidden_columns) view.columns.push_back(column);
  for (const Sort& term : sort) view.sort.push_back(term.field);
  return view;
}

Answer::Answer(const Query& query, const Trace& trace, const Trace* baseline)
    : query_(query),
      sides_{{{&trace, query.range},
              {baseline, query.baseline_range ? query.baseline_range : query.range}}} {
  std::vector<Key> keys;
  std::optional<Key> focused;
  bool has_stack = false;
  for (const Query::GroupKey& group : query.groups) {
    const bool is_first_stack = group.key.frames && !std::exchange(has_stack, true);
    keys.push_back(is_first_stack ? Transformed(group.key, query.transforms) : group.key);
    if (query.focus && group.key.frames && !focused) {
      const Key whole = keys.back();
      focused = keys.back() = Focused(whole, *query.focus);
      if (!query.focus->callers) continue;
      sides_[0].can_be_self = sides_[1].can_be_self = [key = whole, &query](const Row& row) {
        const Frames frames = key.frames(row);
        return (key.is_inverted ? frames.front() : frames.back()) == query.focus->frame;
      };
    }
  }
  for (size_t side = 0; side < 2 && sides_[side].trace != nullptr; ++side) {
    sides_[side].divisions = &divisions_;
    if (query.during) FindRegions(side);
    if (query.run) FindRuns(side);
    for (const Row& row : sides_[side].trace->rows) {
      if (!TimeOf(sides_[side], nullptr).Holds(row) || IsDropped(query, row)) continue;
      if (query.filter && !query.filter->value({&sides_, side, nullptr, false, &row}).is_true())
        continue;
      if (!focused || !focused->frames(row).empty()) total_.members[side].push_back({&row});
    }
  }
  BuildGroups(total_, keys, sides_);
  if (query.spread) FindColumns();
}

void Answer::FindRegions(size_t side) {
  const std::array<Side, 2> whole = {{{sides_[side].trace}}};
  std::vector<const Row*> chosen;
  for (const Row& row : sides_[side].trace->rows) {
    if (query_.during->filter.value({.sides = &whole, .row = &row}).is_true())
      chosen.push_back(&row);
  }
  total_.regions[side] = RegionsOf(chosen);
  sides_[side].regions = &total_.regions[side];
  sides_[side].on = query_.during->on;
}

void Answer::FindColumns() {
  divisions_.spread = query_.spread->key;
  Group all{.members = total_.members, .regions = total_.regions};
  BuildGroups(all, {*divisions_.spread}, sides_);
  for (const Group& column : all.children) divisions_.columns.push_back(column.label);
  std::ranges::sort(divisions_.columns, [](const Value& a, const Value& b) {
    return !a.is_null() && (b.is_null() || Compare(a, b) < 0);
  });
}

void Answer::FindRuns(size_t side) {
  const Key& key = divisions_.run.emplace(query_.run->key);
  std::map<std::string, Value> runs;
  const auto add = [&runs](const Value& run) {
    if (!run.is_null()) runs[Identity(run)] = run;
  };
  if (key.of_region) {
    for (const Region& region : total_.regions[side]) add(key.of_region(region));
  } else {
    for (const Row& row : sides_[side].trace->rows) add(key.value(row, sides_[side]));
  }
  for (const auto& [identity, run] : runs) divisions_.runs[side].push_back(run);
}

const Group& Answer::CellOf(const Group& group, const std::string& identity) const {
  const bool exists = std::ranges::contains(divisions_.columns, identity, Identity);
  return PartOf(group, *divisions_.spread, exists ? identity : "no such column", sides_);
}

Value Answer::EvaluateInCell(const Formula& formula, const Group& group,
                             const std::string& identity) const {
  const Group& cell = CellOf(group, identity);
  return cell.is_row && cell.members[0].empty() ? Value() : Evaluate(formula, cell);
}

std::vector<Value> Answer::CellsOf(const Group& group) const {
  std::vector<Value> values;
  for (const Value& value : divisions_.columns) {
    for (const Query::Measure& column : query_.columns) {
      values.push_back(EvaluateInCell(column.formula, group, Identity(value)));
    }
  }
  for (const Query::Measure& column : query_.columns) {
    values.push_back(Evaluate(column.formula, group));
  }
  return values;
}

Value Answer::SortedValue(const Query::Sort& term, const Group& group) const {
  if (!term.field.cell) return Evaluate(term.formula, group);
  const std::optional<std::string>& value = term.field.cell->front();
  return EvaluateInCell(term.formula, group, value ? "=" + *value : "");
}

std::vector<const Group*> Answer::AllGroups() const {
  std::vector<const Group*> groups = {&total_};
  for (size_t next = 0; next < groups.size(); ++next) {
    for (const Group& child : groups[next]->children) groups.push_back(&child);
  }
  return groups;
}

bool Answer::IsInnermost(const Group& group) const {
  return std::cmp_equal(group.key_index + 1, query_.groups.size());
}

Value Answer::Evaluate(const Formula& formula, const Group& group, const Range& bucket) const {
  std::array<Side, 2> sides = sides_;
  if (bucket) sides[0].range = bucket;
  return formula.value({.sides = &sides, .group = &group});
}

bool Answer::PassesHaving(const Group& group) const {
  return !query_.having || Evaluate(*query_.having, group).is_true();
}

bool Answer::IsKept(const Group& group) const {
  if (IsInnermost(group) && PassesHaving(group)) return true;
  return std::ranges::any_of(group.children, [this](const Group& child) { return IsKept(child); });
}

// Ties are in the order of their keys, and rows in that of the table.
void Answer::Sort(std::vector<const Group*>& groups, bool are_siblings) const {
  std::vector<std::pair<std::vector<SortValue>, const Group*>> lines;
  for (const Group* group : groups) {
    std::vector<SortValue> values;
    const auto add_key = [&](int index, const Field& sort) {
      if (are_siblings && index != group->key_index) return;
      values.push_back(SortValueOfKey(GroupOfKey(*group, index), sort));
    };
    // Beneath a frame, the next key's groups come before the frames.
    if (are_siblings) values.push_back({{Integer(-group->key_index)}});
    for (const Query::Sort& term : query_.sort) {
      if (term.key_index) {
        add_key(*term.key_index, term.field);
      } else {
        values.push_back(SortValueOf(SortedValue(term, *group), term.field));
      }
    }
    for (int index = 0; index <= group->key_index; ++index) add_key(index, {});
    lines.emplace_back(std::move(values), group);
  }
  std::vector<size_t> order(lines.size());
  for (size_t i = 0; i < order.size(); ++i) order[i] = i;
  std::ranges::stable_sort(
      order, [&lines](size_t a, size_t b) { return IsBefore(lines[a].first, lines[b].first); });
  for (size_t i = 0; i < order.size(); ++i) groups[i] = lines[order[i]].second;
}

std::vector<const Group*> Answer::ChildrenOf(const Group& group) const {
  std::vector<const Group*> children;
  for (const Group& child : group.children) {
    if (IsKept(child)) children.push_back(&child);
  }
  Sort(children, true);
  return children;
}

std::vector<const Group*> Answer::RowsOf(const Group& group) {
  std::vector<const Group*> rows;
  for (const Member& member : group.members[0]) {
    Group& row =
        rows_.emplace_back(Group{.parent = &group, .is_row = true, .regions = group.regions});
    row.members[0].push_back({member.row});
    if (!query_.groups.empty() || PassesHaving(row)) rows.push_back(&row);
  }
  Sort(rows, true);
  return rows;
}

void Answer::AddLines(const Group& group, size_t depth, std::vector<const Group*>& lines) {
  lines.push_back(&group);
  const Expansion& expansion = query_.expansion;
  const KeyPath path = PathOf(group);
  const bool is_open = (depth < expansion.depth && !group.children.empty()) ||
                       std::ranges::contains(expansion.open, path);
  if (depth > 0 && (!is_open || std::ranges::contains(expansion.closed, path))) return;
  for (const Group* child : ChildrenOf(group)) AddLines(*child, depth + 1, lines);
  if (!group.children.empty() || !IsInnermost(group)) return;
  for (const Group* row : RowsOf(group)) lines.push_back(row);
}

std::vector<const Group*> Answer::TreeLines() {
  std::vector<const Group*> lines;
  AddLines(total_, 0, lines);
  return lines;
}

std::vector<const Group*> Answer::FlatLines() {
  if (query_.lists_rows) return RowsOf(total_);
  std::vector<const Group*> lines = AllGroups();
  std::erase_if(
      lines, [this](const Group* group) { return !IsInnermost(*group) || !PassesHaving(*group); });
  Sort(lines, false);
  return lines;
}

const Group& GroupOfKey(const Group& group, int key_index) {
  return group.key_index == key_index ? group : GroupOfKey(*group.parent, key_index);
}

KeyPath PathOf(const Group& group) {
  if (group.parent == nullptr) return {};
  KeyPath path = PathOf(*group.parent);
  if (group.is_row) return path;
  const bool follows_frames = group.parent->is_frame && group.parent->key_index != group.key_index;
  path.emplace_back();
  if (!group.label.is_null()) path.back() = (follows_frames ? "\x1f" : "") + Spell(group.label);
  return path;
}

}  // namespace tracepivot::reference
