// An importer for a file that is one protobuf message. It hands out the message's fields whole,
// wherever the chunks split, and counts those that are damaged or cut short.

#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/ingest/plugin.h"
#include "core/scan/proto_reader.h"

namespace tracepivot {

class ProtoImporter : public Importer {
 public:
  static constexpr uint64_t kMaxFieldBytes = uint64_t{256} << 20;

  explicit ProtoImporter(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

  Status Feed(std::string_view chunk) final;
  Status Finish() final;

  // Where in the file the field that is being read starts.
  [[nodiscard]] uint64_t offset() const { return offset_; }
  // The bytes if they are UTF-8, or else a repaired copy that lasts until the next call.
  std::string_view Text(const std::string_view& bytes) {
    if (Repair(bytes.data(), bytes.size())) return repaired_;
    return {bytes.data(), bytes.size()};
  }
  void Count(const DiagnosticKind& kind, int64_t count = 1) {
    diagnostics_.Count(kind, offset_, count);
  }
  // For bytes that were kept from an earlier field.
  ProtoField AsMessage(std::string_view bytes) {
    return {1, WireType::kBytes, 0, bytes, &is_damaged_};
  }

 protected:
  // The field's bytes are valid only during the call.
  virtual void ReadField(const ProtoField& field) = 0;
  virtual void AfterLastField() = 0;

 private:
  // Reads the whole fields at the start of `text`, and leaves the rest.
  Status ReadFields(std::string_view& text);
  void CountDamage();
  // False if there is no need. It takes and gives scalars, which Wasm passes in registers.
  bool Repair(const char* bytes, size_t size);

  Diagnostics& diagnostics_;
  uint64_t offset_ = 0;
  bool is_damaged_ = false;
  bool has_stopped_ = false;
  std::string partial_;  // The start of a field that a chunk split.
  size_t missing_ = 0;   // No more bytes than that field still lacks.
  std::string repaired_;
};

}  // namespace tracepivot
