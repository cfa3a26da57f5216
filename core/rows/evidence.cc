#include "core/rows/evidence.h"

#include <algorithm>
#include <array>
#include <string>

#include "core/base/numbers.h"
#include "core/base/strings.h"

namespace tracepivot::rows {
namespace {

constexpr size_t kMaxWordBytes = 26;

constexpr std::array kNullWords =
    std::to_array<std::string_view>({"", "na", "n/a", "#n/a", "<na>", "[n/a]", "null", "none",
                                     "nil", "nat", "\\n", "-", "--", "–", "—", "undefined"});
// As nvidia-smi and `perf stat` say that they have no reading.
constexpr std::array kNullPhrases = std::to_array<std::string_view>(
    {"[not supported]", "[not available]", "[not found]", "[unknown error]", "[gpu is lost]",
     "[gpu requires reset]", "[insufficient permissions]", "not supported", "not available", "err!",
     "<not counted>", "<not supported>", "(null)", "<null>", "<nil>", "n.a."});
constexpr std::array kFailedNumbers = std::to_array<std::string_view>(
    {"nan", "-nan", "inf", "+inf", "-inf", "infinity", "+infinity", "-infinity", "∞", "-∞",
     "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"});
constexpr std::array kBooleanWords = std::to_array<std::string_view>({"false", "true"});

bool IsAddress(std::string_view text) {
  if (text.size() < 13 || text.size() > 15 || std::ranges::count(text, '.') != 3) return false;
  for (size_t group = 1; group <= 3; ++group) {
    if (ParseInteger(text.substr(text.size() + 1 - (group * 4), 3)).value_or(256) > 255)
      return false;
  }
  return true;
}

Evidence EvidenceOfNumber(std::string_view text) {
  const std::optional<SpeltNumber> point = ParseSpeltNumber(text, DecimalMark::kPoint);
  const std::optional<SpeltNumber> comma = ParseSpeltNumber(text, DecimalMark::kComma);
  if (!point && !comma) return kWord;
  if (!point && IsAddress(text)) return kAddress | kNeedsComma;
  const SpeltNumber& number = point ? *point : *comma;
  Evidence evidence = EvidenceOf(number.unit.measure);
  if (number.unit.kilo_power > 0) evidence |= kOpenKilo | kKeepsSpelling;
  if (number.unit.measure == Measure::kOther || number.unit_name == "TiB") {
    evidence |= kKeepsSpelling;
  }
  if (point && comma && point->decimal != comma->decimal) {
    evidence |= text.contains(',') ? kOpenComma : kOpenPoint;
    return evidence | (point->is_whole || comma->is_whole ? 0 : kFraction);
  }
  if (!point || !comma) evidence |= point ? kNeedsPoint : kNeedsComma;
  if (!number.is_whole) return evidence | kFraction;
  return ParseInteger(number.decimal) ? evidence : evidence | kHuge;
}

}  // namespace

Evidence EvidenceOfText(std::string_view text) {
  text = Trim(text);
  if (text.size() <= kMaxWordBytes && (text.empty() || !IsDigit(text.back()))) {
    // The words have no letters past ASCII, so this is enough, and far quicker than Lower().
    std::array<char, kMaxWordBytes> room{};
    std::ranges::transform(text, room.begin(),
                           [](char c) { return IsAsciiLetter(c) ? static_cast<char>(c | 32) : c; });
    const std::string_view lowered(room.data(), text.size());
    if (std::ranges::contains(kNullWords, lowered)) return kNullWord;
    if (std::ranges::contains(kNullPhrases, lowered)) return kNullWord | kKeepsSpelling;
    if (std::ranges::contains(kFailedNumbers, lowered)) return kFailedNumber;
    if (std::ranges::contains(kBooleanWords, lowered)) return kBoolean;
  }
  return IsAsciiLetter(text.front()) ? kWord : EvidenceOfNumber(text);
}

Evidence EvidenceOfAny(std::string_view text) {
  if (PlainNumber number; !text.empty() && ParsePlainNumber(text, number))
    return EvidenceOf(number);
  const std::optional<DateLayout> layout = DateLayout::Find(text);
  DateValue value;
  return layout && layout->Read(text, value) ? EvidenceOf(*layout, value) : EvidenceOfText(text);
}

std::optional<bool> ParseBoolean(std::string_view text) {
  const std::string lowered = Lower(Trim(text));
  if (!std::ranges::contains(kBooleanWords, lowered)) return std::nullopt;
  return lowered == kBooleanWords.back();
}

}  // namespace tracepivot::rows
