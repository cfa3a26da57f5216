#include "plugins/pprof/pprof_importer.h"

#include <algorithm>
#include <array>
#include <string>

#include "core/base/calendar.h"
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
  std::string_view name;
  WeightUnit base = WeightUnit::kCount;
  int64_t scale = 1;
};

constexpr auto kUnits = std::to_array<Unit>({
    {"nanoseconds", WeightUnit::kNanoseconds},
    {"ns", WeightUnit::kNanoseconds},
    {"microseconds", WeightUnit::kNanoseconds, 1'000},
    {"us", WeightUnit::kNanoseconds, 1'000},
    {"milliseconds", WeightUnit::kNanoseconds, 1'000'000},
    {"ms", WeightUnit::kNanoseconds, 1'000'000},
    {"seconds", WeightUnit::kNanoseconds, kNanosPerSecond},
    {"bytes", WeightUnit::kBytes},
    {"kilobytes", WeightUnit::kBytes, 1024},
});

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
      return sample_records_.push_back(Keep(field.bytes));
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

std::string_view PprofImporter::String(const ProtoField& index) {
  if (index.value < strings_.size()) return strings_[static_cast<size_t>(index.value)];
  if (index.value != 0) Count(kMissingRecord);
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
    const auto known = std::ranges::find(kUnits, String(type[value_type::kUnit]), &Unit::name);
    const Unit unit = known == kUnits.end() ? Unit() : *known;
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

const std::vector<FrameId>& PprofImporter::FramesOf(uint64_t location_id) {
  const auto [entry, is_new] = frames_.try_emplace(location_id);
  std::vector<FrameId>& frames = entry->second;
  if (!is_new) return frames;

  const ProtoField record = Record(locations_, location_id);
  const ProtoMessage place(record);
  const ProtoMessage binary(Record(mappings_, place[location::kMappingId].value));
  const std::string_view module = String(binary[mapping::kFilename]);
  for (const ProtoField& field : record.fields()) {
    if (field.number != location::kLine) continue;
    const ProtoMessage callee(Record(functions_, ProtoMessage(field)[line::kFunctionId].value));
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
  return frames;
}

void PprofImporter::ReadLabel(const ProtoField& field) {
  const ProtoMessage entry(field);
  const ArgKey key = samples_.args().Key(String(entry[label::kKey]));
  if (entry[label::kText].value != 0) {
    labels_.AddText(key, String(entry[label::kText]));
  } else {
    labels_.AddInteger(key, entry[label::kNumber].int64());
  }
}

void PprofImporter::ReadSample(const ProtoField& message, std::span<const SampleType> types) {
  location_ids_.clear();
  values_.clear();
  labels_.Clear();
  for (const ProtoField& field : message.fields()) {
    if (field.number == sample::kLocationId) {
      field.AppendVarints(location_ids_);
    } else if (field.number == sample::kValue) {
      field.ForEachVarint(
          [this](uint64_t value) { values_.push_back(static_cast<int64_t>(value)); });
    } else if (field.number == sample::kLabel) {
      ReadLabel(field);
    }
  }
  if (values_.size() != types.size() || types.empty()) return Count(kWrongValueCount);

  StackId stack = kEmptyStack;
  std::ranges::reverse(location_ids_);
  for (const uint64_t id : location_ids_) {
    for (const FrameId frame : FramesOf(id)) stack = samples_.Push(stack, frame);
  }
  for (size_t i = 0; i < types.size(); ++i) {
    samples_.Add({.thread = owner_,
                  .event = types[i].event,
                  .stack = stack,
                  .weight = Number(values_[i]) * types[i].scale,
                  .args = &labels_});
  }
}

void PprofImporter::AfterLastField() {
  if (sample_records_.empty()) return Count(kNoSamples);
  const std::vector<SampleType> types = ReadSampleTypes();
  for (const std::string_view record : sample_records_) ReadSample(AsMessage(record), types);
}

}  // namespace tracepivot::pprof
