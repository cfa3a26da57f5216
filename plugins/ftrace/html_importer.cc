#include "plugins/ftrace/html_importer.h"

#include <algorithm>

#include "core/scan/byte_search.h"
#include "plugins/ftrace/text_importer.h"

namespace tracepivot::ftrace {
namespace {

constexpr std::string_view kSectionTag = R"(<script class="trace-data" type="application/text">)";
// Old pages hold their text in a string that starts on the next line.
constexpr std::string_view kStringStart = R"(var linuxPerfData = "\)";
constexpr std::string_view kSectionEnd = "</script>";

constexpr DiagnosticKind kCutShort{"cut_short", "The file ends in the middle of a trace section."};

size_t FindText(std::string_view text, std::string_view wanted, size_t from = 0) {
  for (from = FindByte(text, wanted.front(), from); from != kNotFound;
       from = FindByte(text, wanted.front(), from + 1)) {
    if (text.substr(from).starts_with(wanted)) break;
  }
  return from;
}

// The size of the start of `text` in which no marker of up to `size` bytes can still begin.
size_t SettledSize(std::string_view text, size_t size) {
  return text.size() - std::min(text.size(), size);
}

}  // namespace

bool LooksLikeSystracePage(std::string_view prefix) {
  // The viewer comes first, and is usually longer than the prefix.
  return Trim(prefix).starts_with('<') &&
         (prefix.contains("<title>Android System Trace") || prefix.contains(kSectionTag) ||
          prefix.contains(kStringStart));
}

Status HtmlImporter::Feed(std::string_view chunk) {
  interrupted_ = true;
  pending_ += chunk;
  std::string_view text = pending_;
  for (bool more = true; more;) {
    if (place_ == Place::kOutside) {
      more = FindSection(text);
    } else {
      more = place_ == Place::kSectionStart ? OpenSection(text) : ReadSection(text);
    }
  }
  pending_.erase(0, pending_.size() - text.size());
  interrupted_ = false;
  return {};
}

Status HtmlImporter::Finish() {
  if (place_ != Place::kOutside && !interrupted_) {
    context_.file().diagnostics.Count(kCutShort, offset_ + pending_.size());
    if (section_) FeedSection(pending_);
  }
  if (section_) CloseSection();
  if (context_.file().clock.has_times()) return {};
  return Fail(ErrorCode::kInput,
              "This systrace web page holds no events. Check that all of it was saved.");
}

bool HtmlImporter::FindSection(std::string_view& text) {
  const size_t tag = FindText(text, kSectionTag);
  // The viewer's code mentions the old marker too, but not at the end of a line.
  const std::string_view before_tag = text.substr(0, tag);
  size_t literal = FindText(before_tag, kStringStart);
  for (; literal != kNotFound; literal = FindText(before_tag, kStringStart, literal + 1)) {
    const size_t end = literal + kStringStart.size();
    if (end < text.size() && IsSpace(text[end])) break;
  }
  if (tag == kNotFound && literal == kNotFound) {
    Advance(text, SettledSize(text, kSectionTag.size()));
    return false;
  }
  is_string_literal_ = literal != kNotFound;
  Advance(text, is_string_literal_ ? literal + kStringStart.size() : tag + kSectionTag.size());
  place_ = Place::kSectionStart;
  return true;
}

bool HtmlImporter::OpenSection(std::string_view& text) {
  Advance(text, std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  if (text.empty()) return false;
  section_offset_ = offset_;
  if (text.front() == '{' || text.front() == '[') {
    section_ = context_.OpenEmbedded();
  } else {
    section_ = std::make_unique<TextImporter>(context_, TextSection{offset_, is_string_literal_});
  }
  section_failed_ = false;
  place_ = Place::kInSection;
  return true;
}

bool HtmlImporter::ReadSection(std::string_view& text) {
  const size_t end = FindText(text, kSectionEnd);
  const size_t size = end == kNotFound ? SettledSize(text, kSectionEnd.size()) : end;
  FeedSection(text.substr(0, size));
  Advance(text, size);
  if (end == kNotFound) return false;
  FeedSection("\n");  // The last line is whole, though the tag may follow it at once.
  CloseSection();
  return true;
}

void HtmlImporter::Advance(std::string_view& text, size_t size) {
  text.remove_prefix(size);
  offset_ += size;
}

void HtmlImporter::FeedSection(std::string_view text) {
  if (!section_failed_) CheckSection(section_->Feed(text));
}

void HtmlImporter::CloseSection() {
  const std::unique_ptr<Importer> section = std::move(section_);
  place_ = Place::kOutside;
  CheckSection(section->Finish());
}

// One bad section does not stop the others.
void HtmlImporter::CheckSection(const Status& status) {
  if (status || section_failed_) return;
  section_failed_ = true;
  const std::string message = "A section of the page was skipped. " + status.error().message;
  context_.file().diagnostics.Count({"unreadable_section", message}, section_offset_);
}

}  // namespace tracepivot::ftrace
