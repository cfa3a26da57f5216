// Reads a systrace web page: a viewer, and then sections of ftrace text or JSON in script tags.

#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "core/ingest/plugin.h"

namespace tracepivot::ftrace {

bool LooksLikeSystracePage(std::string_view prefix);

// Works on bytes, not lines, because a JSON section is one line of any length.
class HtmlImporter final : public Importer {
 public:
  explicit HtmlImporter(ImportContext& context) : context_(context) {}

  Status Feed(std::string_view chunk) override;
  Status Finish() override;

 private:
  enum class Place : uint8_t { kOutside, kSectionStart, kInSection };

  // Each uses up the front of `text`, and returns false if it needs more.
  bool FindSection(std::string_view& text);
  bool OpenSection(std::string_view& text);
  bool ReadSection(std::string_view& text);

  void Advance(std::string_view& text, size_t size);
  void FeedSection(std::string_view text);
  void CloseSection();
  void CheckSection(const Status& status);

  ImportContext& context_;
  std::string pending_;
  uint64_t offset_ = 0;  // Of the first byte that is not used up.
  Place place_ = Place::kOutside;
  bool interrupted_ = false;

  std::unique_ptr<Importer> section_;
  uint64_t section_offset_ = 0;
  bool is_string_literal_ = false;
  bool section_failed_ = false;
};

}  // namespace tracepivot::ftrace
