#include "plugins/csv/sample.h"

#include <algorithm>

#include "core/base/hash_map.h"
#include "core/scan/byte_search.h"
#include "plugins/csv/tokenizer.h"

namespace tracepivot::csv {
namespace {

constexpr size_t kMaxRecords = 100;

SampleRecord Describe(const Record& record) {
  SampleRecord described{.offset = record.offset,
                         .is_comment = record.is_comment,
                         .has_stray_quote = record.has_stray_quote};
  described.fields.reserve(record.fields.size());
  described.evidence.reserve(record.fields.size());
  for (const std::string_view field : record.fields) {
    described.fields.emplace_back(field);
    described.evidence.push_back(field.empty() ? 0 : rows::EvidenceOfAny(field));
    described.filled += field.empty() ? 0 : 1;
    described.words += described.IsWord(described.fields.size() - 1) ? 1 : 0;
    described.typed += described.IsTyped(described.fields.size() - 1) ? 1 : 0;
  }
  return described;
}

void Measure(Sample& sample) {
  const bool has_only_comments = std::ranges::all_of(sample.records, &SampleRecord::is_comment);
  HashMap<size_t, size_t> counts;
  size_t records = 0;
  size_t usual = 0;
  size_t filled = 0;
  size_t typed = 0;
  for (const SampleRecord& record : sample.records) {
    if (record.is_comment && !has_only_comments) continue;
    ++records;
    filled += record.filled;
    typed += record.typed;
    sample.filled_width = std::max(sample.filled_width, record.filled);
    if (record.fields.size() == 1 || record.has_stray_quote) continue;
    if (const size_t count = ++counts[record.fields.size()]; count >= usual) {
      usual = count;
      sample.width = record.fields.size();
    }
  }
  if (records == 0) return;
  sample.width = std::max<size_t>(sample.width, 1);
  sample.filled_width = std::min(sample.filled_width, sample.width);
  sample.agreement = static_cast<double>(usual) / static_cast<double>(records);
  sample.typed_share = static_cast<double>(typed) / static_cast<double>(filled);
}

}  // namespace

Sample Sample::Take(Prefix prefix, char separator) {
  Sample sample{.separator = separator};
  bool follows_blank = false;
  size_t counted = 0;
  Tokenizer tokenizer(separator, [&](std::span<const Record> records) -> Status {
    for (const Record& record : records) {
      SampleRecord described = Describe(record);
      described.follows_blank = std::exchange(follows_blank, described.filled == 0);
      if (described.filled == 0) continue;
      std::string_view line = prefix.bytes.substr(static_cast<size_t>(record.offset));
      line = line.substr(0, FindFirst(line, [](auto c) { return c == '\r' || c == '\n'; }));
      described.starts_with_quote = line.starts_with('"');
      described.has_spaced_separator = line.contains(Concat(separator, ' '));
      sample.records.push_back(std::move(described));
      counted += record.is_comment ? 0 : 1;
      if (counted == kMaxRecords) return Fail(ErrorCode::kLimit, "");  // Stops the tokenizer.
    }
    return {};
  });
  const bool wants_more = tokenizer.Feed(prefix.bytes).has_value();
  const bool is_cut = wants_more && tokenizer.Finish() && !prefix.is_whole_file;
  if (is_cut && sample.records.size() > 1) sample.records.pop_back();
  Measure(sample);
  return sample;
}

}  // namespace tracepivot::csv
