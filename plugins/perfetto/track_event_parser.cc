#include "plugins/perfetto/track_event_parser.h"

#include <bit>

#include "plugins/perfetto/fields.h"
#include "plugins/perfetto/legacy_events.h"

namespace tracepivot::perfetto {
namespace {

constexpr std::string_view kPhaseOfType = "?BEIC";
// A larger id is not worth a place in `name_codes`.
constexpr size_t kListedIdsPerEntry = 4;

// Overflow wraps around. Slices and Counters check the range of each time that they are given.
int64_t Nanos(uint64_t micros) { return static_cast<int64_t>(micros * 1000); }

}  // namespace

[[gnu::noinline]] void TrackEventParser::ResolveName(IncrementalState& state, uint64_t id) {
  Interned* entry = state.Find(interned::kEventName, id);
  if (entry == nullptr) {
    lacks_interned_data_ |= id != 0;
    return event_.slice.name.reset();
  }
  if (!entry->resolved) {
    entry->resolved =
        output_.slices.Name(output_.InternedText(state, interned::kEventName, id).value_or(""));
  }
  event_.slice.name = *entry->resolved;
  if (id >= kListedIdsPerEntry * state.entries.size()) return;
  const auto place = static_cast<size_t>(id);
  if (place >= state.name_codes.size()) state.name_codes.resize(place + 1);
  state.name_codes[place] = entry->resolved;
}

inline void TrackEventParser::SetInternedName(IncrementalState& state, uint64_t id) {
  if (id >= state.name_codes.size() || !state.name_codes[static_cast<size_t>(id)]) {
    return ResolveName(state, id);
  }
  event_.slice.name = *state.name_codes[static_cast<size_t>(id)];
}

void TrackEventParser::AddInternedCategory(IncrementalState& state, uint64_t id) {
  Interned* entry = state.Find(interned::kCategory, id);
  if (entry == nullptr) return;
  if (!entry->resolved) {
    entry->resolved =
        categories_.Intern(output_.InternedText(state, interned::kCategory, id).value_or(""));
  }
  AddCategory(*entry->resolved);
}

void TrackEventParser::AddCategory(Code category) {
  if (categories_[category].empty()) return;
  category_ = category_
                  ? categories_.Intern(Concat(categories_[*category_], ',', categories_[category]))
                  : category;
}

Code TrackEventParser::SliceCategory(Code category) {
  if (category >= category_codes_.size()) category_codes_.resize(category + 1);
  std::optional<Code>& code = category_codes_[category];
  if (!code) code = output_.slices.Category(categories_[category]);
  return *code;
}

void TrackEventParser::ReadLegacy(const ProtoField& message, IncrementalState& state) {
  event_.is_legacy = true;
  FlowEnd bound;
  for (const ProtoField& field : message.fields()) {
    switch (field.number) {
      case legacy::kNameId:
        SetInternedName(state, field.value);
        break;
      case legacy::kPhase:
        if (event_.phase == 0) event_.phase = static_cast<char>(field.value);
        break;
      case legacy::kDurationMicros:
        event_.legacy.duration = Nanos(field.value);
        break;
      case legacy::kCpuMicros:
        event_.value = Nanos(field.value);
        break;
      case legacy::kLocalId:
        event_.legacy.is_id_local = true;
        [[fallthrough]];
      case legacy::kUnscopedId:
      case legacy::kGlobalId:
        event_.legacy.id += Concat('#', field.int64());
        break;
      case legacy::kIdScope:
        event_.legacy.id += Concat(':', output_.Text(field));
        break;
      case legacy::kPid:
        event_.legacy.pid = field.int32();
        break;
      case legacy::kTid:
        event_.legacy.tid = field.int32();
        break;
      case legacy::kBindId:
        bound.id = field.value;
        break;
      case legacy::kFlowDirection:
        bound.point.is_effect = (field.value & legacy::kFlowInFlag) != 0;
        bound.point.is_cause = (field.value & legacy::kFlowOutFlag) != 0;
        break;
      case legacy::kBindsToEnclosing:
        event_.legacy.binds_to_enclosing = field.value != 0;
        break;
      default:
        break;
    }
  }
  if (bound.point.is_cause || bound.point.is_effect) event_.flows.push_back(bound);
}

[[gnu::noinline]] void TrackEventParser::ReadRareField(const ProtoField& field,
                                                       Sequence& sequence) {
  IncrementalState& state = sequence.state;
  const auto set_time = [this](uint64_t micros) {
    event_.slice.time = clocks_.Convert(kMonotonicClock, micros * 1000);
    has_time_ = true;
  };
  const auto add_flow = [&](uint64_t id) {
    const bool is_last =
        field.number == track_event::kLastFlowId || field.number == track_event::kOldLastFlowId;
    event_.flows.push_back({id, {.is_cause = !is_last, .is_effect = true, .ends_flow = is_last}});
  };
  switch (field.number) {
    case track_event::kName:
      event_.slice.name = output_.slices.Name(output_.Text(field));
      break;
    case track_event::kCategory:
      AddCategory(categories_.Intern(output_.Text(field)));
      break;
    case track_event::kCategoryId:
      field.ForEachVarint([&](uint64_t id) { AddInternedCategory(state, id); });
      break;
    case track_event::kValue:
      event_.value = field.int64();
      break;
    case track_event::kRealValue:
      event_.value = field.real();
      break;
    case track_event::kExtraUuid:
      field.AppendVarints(extras_.uuids);
      break;
    case track_event::kExtraRealUuid:
      field.AppendVarints(real_extras_.uuids);
      break;
    case track_event::kExtraValue:
      field.ForEachVarint(
          [this](uint64_t value) { extras_.values.emplace_back(static_cast<int64_t>(value)); });
      break;
    case track_event::kExtraRealValue:
      field.ForEachFixed64(
          [this](uint64_t bits) { real_extras_.values.emplace_back(std::bit_cast<double>(bits)); });
      break;
    case track_event::kFlowId:
    case track_event::kLastFlowId:
      field.ForEachFixed64(add_flow);
      break;
    case track_event::kOldFlowId:
    case track_event::kOldLastFlowId:
      field.ForEachVarint(add_flow);
      break;
    case track_event::kAbsoluteMicros:
      set_time(field.value);
      break;
    case track_event::kDeltaMicros:
      lacks_interned_data_ |= !sequence.thread;
      set_time(sequence.micros += field.value);
      break;
    case track_event::kCpuAbsoluteMicros:
      event_.slice.cpu_time = Nanos(field.value);
      break;
    case track_event::kCpuDeltaMicros:
      event_.slice.cpu_time = Nanos(sequence.cpu_micros += field.value);
      break;
    case track_event::kLegacy:
      ReadLegacy(field, state);
      break;
    default:
      args_.ReadTyped(field, state, arg_list_);
  }
}

[[gnu::always_inline]] inline void TrackEventParser::ReadField(const ProtoField& field,
                                                               Sequence& sequence) {
  switch (field.number) {
    case track_event::kType:
      if (field.value != 0) {
        event_.phase = kPhaseOfType[field.value < kPhaseOfType.size() ? field.uint32() : 0];
      }
      break;
    case track_event::kTrackUuid:
      event_.track_uuid = field.value;
      break;
    case track_event::kNameId:
      SetInternedName(sequence.state, field.value);
      break;
    // The calls get copies, so that the other cases can keep the field in registers.
    case track_event::kAnnotation:
      args_.ReadAnnotation(ProtoField(field), sequence.state, arg_list_);
      break;
    default:
      ReadRareField(ProtoField(field), sequence);
  }
}

// Member by member, which costs far less than making and destroying an event.
[[gnu::always_inline]] inline void TrackEventParser::Reset(const IncrementalState& state) {
  if (event_.is_legacy) event_.legacy = {};
  event_.is_legacy = false;
  event_.phase = 0;
  event_.slice.track.reset();
  event_.slice.name.reset();
  event_.slice.category.reset();
  event_.slice.cpu_time.reset();
  event_.slice.offset = output_.input.offset();
  event_.track_uuid = state.track_uuid;
  event_.thread.reset();
  event_.value = {};
  event_.generation = state.generation;
  event_.flows.clear();

  lacks_interned_data_ = false;
  category_.reset();
  arg_list_.Clear();
  for (ExtraReadings* extras : {&extras_, &real_extras_}) {
    extras->uuids.clear();
    extras->values.clear();
  }
}

TrackEvent* TrackEventParser::Parse(const ProtoField& message, Sequence& sequence,
                                    const std::optional<int64_t>& time) {
  IncrementalState& state = sequence.state;
  Reset(state);
  has_time_ = time.has_value();
  event_.slice.time = time.value_or(0);
  message.ForEachField(
      [&] [[gnu::always_inline]] (const ProtoField& field) { ReadField(field, sequence); });
  if (lacks_interned_data_ || (!has_time_ && event_.phase != 'M')) {
    output_.input.Count(lacks_interned_data_ ? kLostState : kNoTime);
    return nullptr;
  }

  if (category_) event_.slice.category = SliceCategory(*category_);
  if (!event_.track_uuid) {
    event_.thread = sequence.thread;
    event_.track_uuid = state.thread_uuid;
  }
  if (ProfileRoleOf(event_, output_.slices)) KeepProfilePart(message, state);
  return &event_;
}

[[gnu::noinline]] void TrackEventParser::KeepProfilePart(const ProtoField& message,
                                                         IncrementalState& state) {
  event_.is_legacy = true;
  event_.legacy.profile_json = args_.AsJson(message, state);
  arg_list_.Clear();
}

}  // namespace tracepivot::perfetto
