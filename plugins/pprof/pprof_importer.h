// Samples name locations, functions and strings that may come after them, so this keeps their
// numbers and the other records, and makes rows of them at the end.

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/scan/id_map.h"
#include "core/scan/proto_importer.h"
#include "core/scan/text_batch.h"
#include "core/trace/samples.h"

namespace tracepivot::pprof {

class PprofImporter final : public ProtoImporter {
 public:
  explicit PprofImporter(ImportContext& context);

 private:
  struct SampleType {
    EventId event = 0;
    Number scale = 1;  // To its base unit.
  };
  struct Place {
    std::vector<FrameId> frames;  // Outermost first.
    std::optional<Code> source;   // Of the innermost.
  };
  struct Stack {
    StackId id = kEmptyStack;
    std::optional<Code> source;
  };
  // Where in the columns of values and of labels a sample starts.
  struct Position {
    RowId value = 0;
    RowId label = 0;
  };
  using RecordsById = IdMap<uint64_t, std::string_view>;

  void ReadField(const ProtoField& field) override;
  void AfterLastField() override;

  std::string_view Keep(std::string_view bytes) { return kept_[kept_.Intern(bytes)]; }
  // These count what is missing, and give an empty text or message in its place.
  std::string_view String(const ProtoField& index) { return String(index.value); }
  std::string_view String(uint64_t index);
  ProtoField Record(const RecordsById& records, uint64_t id);

  std::vector<SampleType> ReadSampleTypes();
  const Place& AddPlace(uint64_t location_id);
  Stack StackOf(Code location_list);
  void KeepSample(const ProtoField& message);
  void KeepLabel(const ProtoField& field);
  void KeepUnpackedLocations(const ProtoField& message);
  void InternLocationLists();
  void ReadLabels(RowId first, RowId end, ArgList& out);
  // Returns where the next sample starts.
  Position AddSamples(RowBatch batch, Position start, std::span<const SampleType> types);

  Samples& samples_;
  ThreadId owner_;
  StringPool kept_;
  std::vector<std::string_view> strings_;
  std::vector<std::string_view> sample_types_;
  RecordsById mappings_;
  RecordsById locations_;
  RecordsById functions_;
  uint64_t default_type_ = 0;  // In `strings_`.
  IdMap<uint64_t, Place> places_;

  // Packed location ids. Samples that differ only in their labels share one such list.
  StringPool location_lists_;
  TextBatch waiting_lists_;
  std::vector<std::optional<Stack>> stacks_;  // By the codes of the lists.

  bool has_damaged_sample_ = false;
  // A row for each sample.
  CellColumn list_codes_;  // It lacks those that wait.
  CellColumn value_counts_;
  CellColumn label_counts_;

  CellColumn values_;
  CellColumn label_keys_;  // This and the next are in `strings_`.
  CellColumn label_texts_;
  CellColumn label_numbers_;

  std::vector<uint64_t> location_ids_;
};

}  // namespace tracepivot::pprof
