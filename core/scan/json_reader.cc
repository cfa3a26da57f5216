#include "core/scan/json_reader.h"

#include <algorithm>
#include <bitset>
#include <utility>

#include "core/base/numbers.h"
#include "core/base/strings.h"

namespace tracepivot {
namespace {

// Spares the reals of ordinary files a conversion that the caller may never need.
bool IsPlainDecimal(std::string_view word) {
  constexpr size_t kSurelyFinite = 300;
  if (word.starts_with('-')) word.remove_prefix(1);
  const auto digits = static_cast<size_t>(std::ranges::count_if(word, IsDigit));
  return digits > 0 && digits < kSurelyFinite && digits + 1 == word.size() && word.contains('.');
}

// As C, Python, JavaScript and the Windows runtime print them, or too large for a real.
bool IsNonFinite(std::string_view word) {
  if (word.starts_with('-') || word.starts_with('+')) word.remove_prefix(1);
  const std::string lower = Lower(word);
  const size_t mark = lower.find('e');
  if (mark != std::string::npos) {
    return ParseReal(word.substr(0, mark)) && ParseInteger(word.substr(mark + 1));
  }
  return lower == "inf" || lower == "infinity" || lower == "nan" || lower.starts_with("nan(") ||
         lower.starts_with("1.#");
}

}  // namespace

constexpr std::array<bool, 256> JsonReader::kWordBytes = [] {
  std::array<bool, 256> table{};
  for (char c = '!'; c <= '~'; ++c) {
    table[static_cast<size_t>(c)] =
        IsDigit(c) || IsAsciiLetter(c) || std::string_view("+-._#()").contains(c);
  }
  return table;
}();

void JsonReader::Fail(const char* where) {
  if (ok()) failed_at_ = where;
  at_ = end_;
}

void JsonReader::SkipSpace() {
  saw_space_ = true;
  while (true) {
    const ByteBlock block = LoadBlock(at_);
    const int count = std::countr_one(MatchBits((block > 0) & (block <= ' ')));
    at_ += count;
    if (count < kBlockSize) return;
  }
}

std::string& JsonReader::NewText() {
  if (texts_used_ == texts_.size()) texts_.emplace_back();
  std::string& text = texts_[texts_used_++];
  text.clear();
  return text;
}

const char* JsonReader::FindClosingQuote(const char* from) {
  while ((from = FindQuoteOrBackslash(from, end_)) < end_) {
    if (*from == '"') return from;
    from += 2;
  }
  Fail(end_);
  return nullptr;
}

// Takes a quote for the end only if what follows fits. Gives up where the string would swallow a
// key or a line, so that the damage stays within one value.
const char* JsonReader::FindClosingQuoteAmongStrays(const char* from) {
  const auto skip_space = [](const char* at) {
    while (IsSpace(*at)) ++at;
    return at;
  };
  for (; from < end_ && *from != '\n'; ++from) {
    if (*from != '"') continue;
    const char* next = skip_space(from + 1);
    const char* after_next = next < end_ ? skip_space(next + 1) : next;
    if (after_next >= end_) {
      from = end_;
      break;
    }
    const bool ends_parent = (*next == '}' || *next == ']') && *after_next != '"';
    if (ends_parent || (*next == ',' && *after_next == '"')) return from;
    if (from[-1] == '\\') continue;
    if (*next == ':') break;
    repairs_ |= kStrayQuoteRepair;
  }
  Fail(from);
  return nullptr;
}

std::string_view JsonReader::ReadUnusualString(const char* stop) {
  const char* first = at_ + 1;
  const char* quote = mend_quotes_ ? FindClosingQuoteAmongStrays(first) : FindClosingQuote(stop);
  if (quote == nullptr) return {};
  at_ = quote + 1;
  std::string& text = NewText();
  repairs_ |= DecodeJsonString({first, quote}, text);
  return text;
}

std::string_view JsonReader::ReadKey() {
  if (Peek() != '"') Fail(at_);
  if (!ok()) return {};
  const bool mend_quotes = std::exchange(mend_quotes_, false);
  const std::string_view name = ReadString();
  mend_quotes_ = mend_quotes;
  if (!Take(':')) Fail(at_);
  return name;
}

JsonKey JsonReader::LearnKey(JsonKeys& keys, JsonKey parent, JsonKey previous) {
  const char* start = at_;
  const bool is_first = previous == JsonKeys::kEnd;
  const JsonRepairs earlier_repairs = std::exchange(repairs_, 0);
  JsonKey key = JsonKeys::kEnd;
  if (is_first ? Take('{') && !Take('}') : TakeComma('}')) {
    const std::string_view name = ReadKey();
    if (ok()) key = keys.Child(parent, name);
    while (*at_ == ' ') ++at_;
  }
  const auto length = static_cast<size_t>(at_ - start);
  // The overflow key has many parents, so what follows it cannot be guessed. A guess that the end
  // of the input has cut short of its space would match for ever, and leave each value to a slow
  // path.
  if (ok() && at_ != end_ && repairs_ == 0 && length <= JsonKeys::Guess::kCapacity &&
      previous != JsonKeys::kOverflow) {
    JsonKeys::Guesses& guesses =
        is_first ? keys.nodes_[parent].first_child : keys.nodes_[previous].next;
    std::shift_right(guesses.begin(), guesses.end(), 1);
    std::memcpy(guesses[0].bytes.data(), start, JsonKeys::Guess::kCapacity);
    guesses[0].head_bits = (1U << std::min<size_t>(length, kBlockSize)) - 1;
    guesses[0].length = static_cast<uint32_t>(length);
    guesses[0].key = key;
  }
  repairs_ |= earlier_repairs;
  return key;
}

std::string_view JsonReader::ReadWord() {
  const char* first = at_;
  const char* last = first;
  while (IsWordByte(*last)) ++last;
  at_ = last;
  if (last == first || last == end_) Fail(last);
  return {first, last};
}

JsonValue JsonReader::ReadOther() {
  using enum JsonValue::Type;
  if (*at_ == '[' || *at_ == '{') return {kNested, 0, ReadNested()};
  const std::string_view word = ReadWord();
  if (word == "true" || word == "false") return {kBoolean, word[0] == 't' ? 1 : 0, word};
  if (word == "null" || !ok()) return {};
  if (IsPlainDecimal(word)) return {kReal, 0, word};
  if (const std::optional<int64_t> integer = ParseInteger(word)) return {kInteger, *integer, word};
  if (ParseReal(word)) return {kReal, 0, word};
  if (IsNonFinite(word)) {
    repairs_ |= kNonFiniteRepair;
    return {};
  }
  repairs_ |= kBareWordRepair;
  return {kText, 0, word};
}

std::string_view JsonReader::ReadNested() {
  const char* first = at_;
  saw_space_ = false;
  Skip();
  if (!ok()) return {};
  const std::string_view raw(first, at_);
  if (!saw_space_ && IsPrintableAscii(raw)) return raw;
  std::string& text = NewText();
  repairs_ |= CompactJson(raw, text);
  return text;
}

std::optional<int64_t> JsonReader::ReadUnusualThousandths() {
  return ParseScaled(Trim(Read().text), 3);
}

void JsonReader::Skip() {
  std::bitset<kMaxDepth> in_object;
  size_t depth = 0;
  const auto closer = [&] { return in_object[depth - 1] ? '}' : ']'; };
  while (ok()) {
    const char first = Peek();
    bool more = false;
    if (first == '"') {
      const char* quote =
          mend_quotes_ ? FindClosingQuoteAmongStrays(at_ + 1) : FindClosingQuote(at_ + 1);
      if (quote != nullptr) at_ = quote + 1;
    } else if (first != '{' && first != '[') {
      ReadWord();
    } else if (depth == kMaxDepth) {
      too_deep_ = true;
      return Fail(at_);
    } else {
      ++at_;
      in_object[depth++] = first == '{';
      more = !Take(closer());
      if (!more) --depth;
    }
    while (!more && depth > 0) {
      more = TakeComma(closer());
      if (!more) --depth;
    }
    if (!more) return;
    if (in_object[depth - 1]) ReadKey();
  }
}

}  // namespace tracepivot
