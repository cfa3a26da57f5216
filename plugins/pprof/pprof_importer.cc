#include "plugins/pprof/pprof_importer.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <string>
#include <utility>

#include "core/base/calendar.h"
#include "core/storage/cells_of.h"
#include "core/trace/text_forms.h"
#include "plugins/pprof/fields.h"

namespace tracepivot::pprof {
namespace {

constexpr DiagnosticKind kMissingRecord{
    "missing_record", "Names, functions or locations that the profile lacks show as [unknown]."};
constexpr DiagnosticKind kWrongValueCount{
    "wrong_value_count", "Samples without one value for each sample type were skipped."};
constexpr DiagnosticKind kNoSamples{"no_samples", "The profile holds no samples.", Severity::kNote};

struct Unit {
  std::string_view names;  // In the singular, each between spaces.
  WeightUnit base = WeightUnit::kCount;
  Number scale = 1;
};

// From internal/measurement/measurement.go in github.com/google/pprof.
constexpr auto kUnits = std::to_array<Unit>({
    {" ns nanosecond ", WeightUnit::kNanoseconds},
    {" us \u03BCs \u00B5s microsecond ", WeightUnit::kNanoseconds, 1'000},
    {" ms millisecond ", WeightUnit::kNanoseconds, 1'000'000},
    {" s sec second ", WeightUnit::kNanoseconds, kNanosPerSecond},
    {" min minute ", WeightUnit::kNanoseconds, 60 * kNanosPerSecond},
    {" hr hour ", WeightUnit::kNanoseconds, 3600 * kNanosPerSecond},
    {" b byte ", WeightUnit::kBytes},
    {" kb kbyte kilobyte ", WeightUnit::kBytes, int64_t{1} << 10},
    {" mb mbyte megabyte ", WeightUnit::kBytes, int64_t{1} << 20},
    {" gb gbyte gigabyte ", WeightUnit::kBytes, int64_t{1} << 30},
    {" tb tbyte terabyte ", WeightUnit::kBytes, int64_t{1} << 40},
    {" pb pbyte petabyte ", WeightUnit::kBytes, int64_t{1} << 50},
    {" nanogcu ", WeightUnit::kCount, 1e-9},
    {" microgcu ", WeightUnit::kCount, 1e-6},
    {" milligcu ", WeightUnit::kCount, 1e-3},
    {" kilogcu ", WeightUnit::kCount, 1e3},
    {" megagcu ", WeightUnit::kCount, 1e6},
    {" gigagcu ", WeightUnit::kCount, 1e9},
    {" teragcu ", WeightUnit::kCount, 1e12},
    {" petagcu ", WeightUnit::kCount, 1e15},
});

// In any case, and in the plural too. Any other unit is a plain count.
Unit FindUnit(std::string_view spelling) {
  const std::string name = Lower(spelling);
  const std::string singular = name.ends_with('s') ? name.substr(0, name.size() - 1) : name;
  for (const Unit& unit : kUnits) {
    if (unit.names.contains(Concat(' ', name, ' ')) ||
        unit.names.contains(Concat(' ', singular, ' '))) {
      return unit;
    }
  }
  return {};
}

void AppendVarint(uint64_t value, std::string& out) {
  for (; value >= 0x80; value >>= 7) out += static_cast<char>(value | 0x80);
  out += static_cast<char>(value);
}

}  // namespace

PprofImporter::PprofImporter(ImportContext& context)
    : ProtoImporter(context.file().diagnostics),
      samples_(context.workspace().Source<Samples>()),
      owner_(context.workspace().Source<Threads>().WholeFile(context.file().id)) {}

void PprofImporter::ReadField(const ProtoField& field) {
  const auto keep_by_id = [&](RecordsById& records) {
    records[ProtoMessage<kIdField>(field)[kIdField].value] = Keep(field.bytes);
  };
  switch (field.number) {
    case profile::kSampleType:
      return sample_types_.push_back(Keep(field.bytes));
    case profile::kSample:
      return KeepSample({field.number, field.type, 0, field.bytes, &has_damaged_sample_});
    case profile::kStringTable:
      return strings_.push_back(Keep(Text(field.bytes)));
    case profile::kMapping:
      return keep_by_id(mappings_);
    case profile::kLocation:
      return keep_by_id(locations_);
    case profile::kFunction:
      return keep_by_id(functions_);
    case profile::kDefaultSampleType:
      default_type_ = field.value;
      break;
    default:
      break;
  }
}

std::string_view PprofImporter::String(uint64_t index) {
  if (index < strings_.size()) return strings_[static_cast<size_t>(index)];
  if (index != 0) Count(kMissingRecord);
  return {};
}

ProtoField PprofImporter::Record(const RecordsById& records, uint64_t id) {
  if (const auto found = records.find(id); found != records.end()) return AsMessage(found->second);
  if (id != 0) Count(kMissingRecord);
  return {};
}

std::vector<PprofImporter::SampleType> PprofImporter::ReadSampleTypes() {
  std::vector<SampleType> types;
  std::optional<EventId> preferred;
  for (const std::string_view record : sample_types_) {
    const ProtoMessage type(AsMessage(record));
    const Unit unit = FindUnit(String(type[value_type::kUnit]));
    std::string name(String(type[value_type::kType]));
    if (name.empty()) name = Concat("value ", types.size() + 1);
    types.push_back({samples_.Event(name, unit.base), unit.scale});
    if (default_type_ != 0 && type[value_type::kType].value == default_type_) {
      preferred = types.back().event;
    }
  }
  if (!types.empty()) samples_.PreferEvent(preferred.value_or(types.back().event));
  return types;
}

[[gnu::noinline]] const PprofImporter::Place& PprofImporter::AddPlace(uint64_t location_id) {
  const auto entry = places_.try_emplace(location_id).first;
  auto& [frames, source] = entry->second;

  const ProtoField record = Record(locations_, location_id);
  const ProtoMessage place(record);
  const ProtoMessage binary(Record(mappings_, place[location::kMappingId].value));
  const std::string_view module = String(binary[mapping::kFilename]);
  for (const ProtoField& field : record.fields()) {
    if (field.number != location::kLine) continue;
    const ProtoMessage call(field);
    const ProtoMessage callee(Record(functions_, call[line::kFunctionId].value));
    if (frames.empty()) {
      source =
          samples_.SourceLine(String(callee[function::kFilename]), call[line::kNumber].int64());
    }
    std::string_view name = String(callee[function::kName]);
    if (name.empty()) name = String(callee[function::kSystemName]);
    frames.push_back(samples_.Frame(name.empty() ? kUnknownName : name,
                                    module.empty() ? String(callee[function::kFilename]) : module));
  }
  if (frames.empty()) {
    const uint64_t address = place[location::kAddress].value;
    frames.push_back(samples_.Frame(address == 0 ? kUnknownName : HexText(address), module));
  }
  std::ranges::reverse(frames);
  return entry->second;
}

PprofImporter::Stack PprofImporter::StackOf(Code location_list) {
  location_ids_.clear();
  AsMessage(location_lists_[location_list]).AppendVarints(location_ids_);
  Stack stack;
  for (const uint64_t id : std::views::reverse(location_ids_)) {
    const auto known = places_.find(id);
    const Place& place = known != places_.end() ? known->second : AddPlace(id);
    for (const FrameId frame : place.frames) stack.id = samples_.Push(stack.id, frame);
    stack.source = place.source;
  }
  return stack;
}

void PprofImporter::KeepSample(const ProtoField& message) {
  const Position start{values_.size(), label_numbers_.size()};
  std::string_view packed;
  bool is_one_packed_field = true;
  message.ForEachField([&] [[gnu::always_inline]] (const ProtoField& field) {
    if (field.number == sample::kLocationId) {
      is_one_packed_field &= packed.empty() && field.type == WireType::kBytes;
      packed = field.bytes;
    } else if (field.number == sample::kValue) {
      field.ForEachVarint([this](uint64_t value) { values_.Append(static_cast<int64_t>(value)); });
    } else if (field.number == sample::kLabel) {
      KeepLabel(ProtoField(field));
    }
  });
  value_counts_.Append(values_.size() - start.value);
  label_counts_.Append(label_numbers_.size() - start.label);
  if (is_one_packed_field) {
    waiting_lists_.Add({packed.data(), packed.size()});
  } else {
    KeepUnpackedLocations(message);
  }
  if (waiting_lists_.is_full()) InternLocationLists();
}

[[gnu::noinline]] void PprofImporter::KeepLabel(const ProtoField& field) {
  const ProtoMessage<label::kNumber> entry(field);
  label_keys_.Append(entry[label::kKey].int64());
  label_texts_.Append(entry[label::kText].int64());
  label_numbers_.Append(entry[label::kNumber].int64());
}

// Go packs only lists of more than two.
[[gnu::noinline]] void PprofImporter::KeepUnpackedLocations(const ProtoField& message) {
  std::string packed;
  for (const ProtoField& field : message.fields()) {
    if (field.number != sample::kLocationId) continue;
    field.ForEachVarint([&packed](uint64_t id) { AppendVarint(id, packed); });
  }
  waiting_lists_.Add(packed);
}

[[gnu::noinline]] void PprofImporter::InternLocationLists() {
  for (const Code code : waiting_lists_.InternIn(location_lists_)) list_codes_.Append(code);
}

void PprofImporter::ReadLabels(RowId first, RowId end, ArgList& out) {
  const auto text_in = [this](Cell index) {
    return String(static_cast<uint64_t>(index.integer()));
  };
  for (RowId label = first; label < end; ++label) {
    const ArgKey key = samples_.args().Key(text_in(label_keys_[label]));
    if (const Cell text = label_texts_[label]; text.integer() != 0) {
      out.AddText(key, text_in(text));
    } else {
      out.AddInteger(key, label_numbers_[label].integer());
    }
  }
}

[[gnu::noinline]] PprofImporter::Position PprofImporter::AddSamples(
    RowBatch batch, Position start, std::span<const SampleType> types) {
  const std::vector<Cell> lists = CellsOf(list_codes_, batch);
  const std::vector<Cell> value_counts = CellsOf(value_counts_, batch);
  const std::vector<Cell> label_counts = CellsOf(label_counts_, batch);
  ArgList labels;
  Sample sample{.thread = owner_, .args = &labels};
  Position next = start;
  for (size_t i = 0; i < lists.size(); ++i) {
    const Position own = next;
    next = {own.value + value_counts[i].code(), own.label + label_counts[i].code()};
    labels.Clear();
    if (next.label != own.label) ReadLabels(own.label, next.label, labels);
    if (value_counts[i].code() != types.size() || types.empty()) {
      Count(kWrongValueCount);
      continue;
    }
    std::optional<Stack>& stack = stacks_[lists[i].code()];
    if (!stack) stack = StackOf(lists[i].code());
    sample.stack = stack->id;
    sample.source = stack->source;
    for (RowId value = own.value; const SampleType& type : types) {
      sample.event = type.event;
      sample.weight = Number(values_[value++].integer()) * type.scale;
      samples_.Add(sample);
    }
  }
  return next;
}

void PprofImporter::AfterLastField() {
  // All damage to samples counts as one, like that to the other records that are read now.
  *AsMessage({}).is_damaged |= has_damaged_sample_;
  InternLocationLists();
  if (list_codes_.size() == 0) return Count(kNoSamples);
  const std::vector<SampleType> types = ReadSampleTypes();
  stacks_.resize(location_lists_.size());
  const RowBatch all(0, list_codes_.size());
  Position next;
  for (size_t first = 0; first < all.size(); first += kBatchSize) {
    next = AddSamples(all.Slice(first, kBatchSize), next, types);
  }
}

}  // namespace tracepivot::pprof
