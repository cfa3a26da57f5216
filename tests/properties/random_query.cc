#include "tests/properties/random_query.h"

#include <algorithm>

#include "core/base/strings.h"
#include "tests/reference/runs.h"

namespace tracepivot::reference {
namespace {

// "process@pid" as it is, or as the page sets it.
Field FieldOfColumn(const std::string& spelling, bool as_setting) {
  const size_t at = spelling.find('@');
  if (!as_setting || at == std::string::npos || spelling.contains('(')) return spelling;
  Field field(spelling.substr(0, at));
  field.variant = spelling.substr(at + 1);
  return field;
}

Key KeyOf(const Formula& formula) {
  return {.value = [formula](const Row& row, const Side& side) {
    const std::array sides = {side, side};
    return formula.value({.sides = &sides, .row = &row});
  }};
}

std::string Spelling(const Field& field) {
  return field.variant.empty() ? field.formula : Concat(field.formula, "@", field.variant);
}

}  // namespace

RandomQueries::RandomQueries(Random& random, const TraceShape& shape, BaselineKind baseline)
    : random_(random),
      shape_(shape),
      baseline_(baseline),
      columns_(shape.is_nested),
      formulas_(random, columns_) {
  const Formula named = formulas_.Number({}, 1);
  query_.hidden_columns.emplace_back(named.text + " as mine").hidden = true;
  formulas_.AddName(Named("mine", named));
}

Ingredients RandomQueries::ForGroups() const {
  return {.baseline = baseline_ != BaselineKind::kNone};
}

Query::GroupKey RandomQueries::RegionKey() {
  if (random_.Percent(30)) {
    return {"region.index",
            {.of_region = [](const Region& region) { return Integer(region.index); }}};
  }
  const Formula& column =
      random_.OneOf(random_.Percent(70) ? columns_.texts : columns_.identifiers).of_row;
  if (column.text.starts_with("owners.")) return RegionKey();  // Regions have no look-ups.
  const auto of_region = [key = KeyOf(column)](const Region& region) {
    return key.value(*region.row, {});
  };
  return {FieldOfColumn("region." + column.text, random_.Percent(50)), {.of_region = of_region}};
}

Query::GroupKey RandomQueries::FlatKey() {
  if (query_.during && random_.Percent(40)) return RegionKey();
  if (random_.Percent(15)) {
    const auto whole_text = [](const Row& row, const Side&) { return Path(row.folder); };
    return {"folder", {.value = whole_text}};
  }
  const Formula& column =
      random_.Percent(15) ? columns_.ok.of_row : random_.OneOf(columns_.texts).of_row;
  return {FieldOfColumn(column.text, random_.Percent(50)), KeyOf(column)};
}

void RandomQueries::ChooseRegions() {
  query_.during.reset();
  if (random_.Percent(55)) return;
  // The reference's work is rows times regions.
  const int most = shape_.row_count > 1000 ? 6 : random_.OneOf({5, 20, 100});
  const Formula& id = columns_.id.of_row;
  Formula filter = Comparing("<", id, Literal(Concat(most), Integer(most)));
  // The first row covers the whole trace.
  if (random_.Percent(80)) {
    const Formula length = Literal("200ns", Integer(200), 1);
    const auto lasts = [](const Row& row, const Range&) { return ClippedDuration(row, {}); };
    filter = And(filter, Comparing("<", Column("duration@clipped", lasts, 1), length));
  }
  if (random_.Percent(50)) filter = And(filter, formulas_.Condition(kOfRows, 0));
  query_.during = {filter, random_.OneOf({"", "", "thread", "process"})};
}

void RandomQueries::ChooseDivisions() {
  query_.spread.reset();
  query_.run.reset();
  if (shape_.row_count > 1000) return;
  if (random_.Percent(30)) query_.spread = FlatKey();
  if (random_.Percent(30)) query_.run = FlatKey();
}

Query::Measure RandomQueries::MeasureOverRuns() {
  const bool compares = baseline_ != BaselineKind::kNone && random_.Percent(50);
  Formula inner = Calculate('/', Aggregating("busy", {}), RangeLength());
  while (random_.Percent(80)) {
    // Inside an aggregate, `range_length` is refused here.
    const Formula other = formulas_.ExactNumber({}, random_.Below(2));
    if (!other.text.contains("range_length") && !other.text.contains("mine")) inner = other;
  }
  Formula formula = OverRuns(compares ? random_.OneOf({"p_value", "significant"})
                                      : random_.OneOf({"per_run", "per_run", "run_stddev"}),
                             inner);
  if (random_.Percent(10)) formula = RunCount();
  if (random_.Percent(30)) formula = InScope(random_.OneOf({"parent", "total", "self"}), formula);
  if (baseline_ != BaselineKind::kNone && !compares && random_.Percent(40)) {
    formula = InScope("baseline", formula);
  }
  return {formula.text, formula};
}

Query::GroupKey RandomQueries::RandomKey() {
  if (query_.during && random_.Percent(30)) return RegionKey();
  const auto column_key = [this](const ModelColumn& column) {
    return Query::GroupKey{FieldOfColumn(column.of_row.text, random_.Percent(50)),
                           KeyOf(column.of_row)};
  };
  const int choice = random_.Below(20);
  if (choice < 6) {
    const ModelHierarchy& hierarchy = random_.OneOf(columns_.hierarchies);
    return {FieldOfColumn(hierarchy.name, random_.Percent(50)), hierarchy.key};
  }
  if (choice < 12) return column_key(random_.OneOf(columns_.texts));
  if (choice < 14) return column_key(random_.OneOf(columns_.identifiers));
  if (choice == 14) return column_key(columns_.huge);
  const Formula formula = choice == 15   ? formulas_.Condition(kOfRows, 0)
                          : choice == 16 ? formulas_.TextValue(kOfRows, 1)
                                         : formulas_.Number(kOfRows, random_.Below(2));
  return {formula.text, KeyOf(formula)};
}

void RandomQueries::ChooseGroups() {
  const int most = shape_.row_count > 1000 ? 2 : 3;
  const size_t count = random_.Percent(15) ? 0 : random_.Between(1, most);
  query_.groups.clear();
  for (int hierarchies = 0; query_.groups.size() < count;) {
    Query::GroupKey key = RandomKey();
    // Each hierarchy multiplies the groups by its depth.
    if (key.key.frames && ++hierarchies >= most) continue;
    query_.groups.push_back(std::move(key));
  }
  query_.focus.reset();
  if (random_.Percent(15)) query_.focus = {formulas_.Frame(), random_.Percent(50)};
  query_.transforms.clear();
  while (random_.Percent(30)) {
    StackTransform transform{random_.OneOf({"hide_frame", "hide_pattern", "fold", "drop"}),
                             formulas_.Frame()};
    if (transform.kind == "hide_pattern") {
      transform.text += "%";
    } else if (random_.Percent(30)) {
      transform.text = random_.OneOf({"f0<int>", "g#"});
    }
    query_.transforms.push_back(std::move(transform));
  }
}

Query::Measure RandomQueries::ColumnWithSettings() {
  const Formula& column = random_.OneOf(columns_.amounts).of_row;
  const std::string aggregation =
      random_.OneOf({"sum", "min", "max", "avg", "count", "distinct", "median", "p95", "unique"});
  return {Aggregated(FieldOfColumn(column.text, true), *AggregationFromName(aggregation)),
          Aggregating(aggregation, {column})};
}

Query::Measure RandomQueries::ComparedMeasure() {
  Query::Measure measure = ColumnWithSettings();
  if (!measure.formula.is_exact || random_.Percent(60)) {
    measure.formula = formulas_.ExactNumber({}, random_.Below(2));
    measure.field = measure.formula.text;
  }
  return measure;
}

Query::Measure RandomQueries::RandomMeasure(Ingredients use) {
  if (use.baseline && random_.Percent(35)) {
    auto [field, formula] = ComparedMeasure();
    field.compare = static_cast<Comparison>(random_.Between(1, 4));
    if (field.compare == Comparison::kBefore) formula = InScope("baseline", formula);
    if (field.compare == Comparison::kChange) formula = Change(formula);
    if (field.compare == Comparison::kChangePercent) formula = ChangePercent(formula);
    return {field, formula};
  }
  if (random_.Percent(15)) return ColumnWithSettings();
  const Formula formula = formulas_.Anything(use, 2);
  return {formula.text, formula};
}

void RandomQueries::ChooseColumns() {
  query_.lists_rows = query_.groups.empty() && !query_.spread && random_.Percent(65);
  const Formula first = query_.lists_rows ? columns_.id.of_group : Aggregating("count", {});
  query_.columns = {{first.text, first}};
  const Ingredients use = query_.lists_rows ? Ingredients{.aggregates = false} : ForGroups();
  for (int count = random_.Between(2, 4); count > 0; --count) {
    const bool is_over_runs = query_.run && !query_.lists_rows && random_.Percent(60);
    query_.columns.push_back(is_over_runs ? MeasureOverRuns() : RandomMeasure(use));
  }
}

void RandomQueries::ChooseSort() {
  query_.sort.clear();
  for (size_t count = random_.Below(3); query_.sort.size() < count;) {
    Query::Sort term{random_.Percent(50) ? random_.OneOf(query_.columns)
                                         : RandomMeasure(ForGroups())};
    if (!query_.groups.empty() && random_.Percent(25)) {
      term = {{random_.OneOf(query_.groups).field}};
    }
    const auto key = std::ranges::find(query_.groups, Spelling(term.field),
                                       [](const auto& group) { return Spelling(group.field); });
    const bool has_settings =
        term.field.aggregation != Aggregation::kDefault || term.field.compare != Comparison::kNone;
    if (key != query_.groups.end() && !has_settings) term.key_index = key - query_.groups.begin();
    if (query_.spread && !term.key_index && random_.Percent(50)) {
      const std::string value = random_.OneOf({"", "f0", "1", "true", "process1", "thread1", "f#"});
      term.field.cell = {value.empty() ? std::nullopt : std::optional(value)};
    }
    term.field.descending = random_.Percent(60);
    term.field.absolute = random_.Percent(20);
    if (term.formula.is_exact) query_.sort.push_back(std::move(term));
  }
}

void RandomQueries::ChooseRanges() {
  const auto random_range = [this] {
    const int start = random_.Between(-1, shape_.length / 8) * 5;
    return Interval{start, start + (random_.Between(1, shape_.length / 6) * 5)};
  };
  query_.range = random_.Percent(50) ? Range(random_range()) : std::nullopt;
  const bool has_own = baseline_ == BaselineKind::kOtherRange ||
                       (baseline_ == BaselineKind::kOtherTrace && random_.Percent(25));
  query_.baseline_range = has_own ? Range(random_range()) : std::nullopt;
}

Query& RandomQueries::Next() {
  const auto changes = [this](int percent) { return step_ == 0 || random_.Percent(percent); };
  const bool regroups = changes(50);
  if (regroups) {
    if (changes(50)) ChooseRegions();
    ChooseDivisions();
    ChooseGroups();
  }
  if (regroups || changes(60)) ChooseColumns();
  if (regroups || changes(60)) ChooseSort();
  if (changes(25)) ChooseRanges();
  if (changes(25)) {
    query_.filter.reset();
    if (random_.Percent(50)) query_.filter = formulas_.Condition(kOfRows, 1);
  }
  if (query_.having || changes(20)) {
    if (changes(60)) query_.having.reset();
    if (random_.Percent(50)) query_.having = formulas_.Condition(ForGroups(), random_.Below(2));
  }
  query_.chart_value = formulas_.Number({}, random_.Below(3));
  query_.chart_of = random_.OneOf(columns_.charted);
  query_.chart_scale = random_.OneOf({"", "linear", "log"});
  ++step_;
  return query_;
}

void RandomQueries::Expand(const Answer& answer) {
  Expansion& expansion = query_.expansion;
  // A path that names no group is ignored. It also makes each expansion a new one, which the engine
  // takes as it is, and does not carry across a variant switch.
  expansion = {.depth = random_.OneOf({1U, 2U, 3U, 100U}), .closed = {{Concat("gone ", step_)}}};
  const std::vector<const Group*> groups = answer.AllGroups();
  for (int count = random_.Below(4); count > 0; --count) {
    for (KeyPath path = PathOf(*random_.OneOf(groups)); !path.empty(); path.pop_back()) {
      expansion.open.push_back(path);
    }
  }
  if (random_.Percent(30)) expansion.closed.push_back(PathOf(*random_.OneOf(groups)));
}

Query RandomQueries::Changes() {
  Query changes = query_;
  changes.having.reset();
  changes.sort.clear();
  changes.columns.clear();
  for (int count = 0; count < 3; ++count) {
    changes.columns.push_back(ComparedMeasure());
    changes.columns.back().field.compare = Comparison::kChange;
  }
  return changes;
}

}  // namespace tracepivot::reference
