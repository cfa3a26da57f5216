#include "core/rows/date_layout.h"

#include <chrono>
#include <utility>

#include "core/base/calendar.h"
#include "core/base/strings.h"
#include "core/scan/byte_block.h"

namespace tracepivot::rows {
namespace {

constexpr size_t kMaxDateBytes = 80;
constexpr int kFirstYear = 1678;  // Nanoseconds since 1970 reach no further in 64 bits.
constexpr int kLastYear = 2261;
constexpr int kFirstShortYear = 69;  // As in POSIX: 69 is 1969, and 68 is 2068.
constexpr int64_t kNanosPerDay = kSecondsPerDay * kNanosPerSecond;

// By the number of digits in a fraction of a second.
constexpr std::array<int, 10> kNanosPerStep = {0,      100'000'000, 10'000'000, 1'000'000, 100'000,
                                               10'000, 1000,        100,        10,        1};

constexpr std::array<std::string_view, 12> kMonths = {
    "january", "february", "march",     "april",   "may",      "june",
    "july",    "august",   "september", "october", "november", "december"};
constexpr std::array<std::string_view, 7> kWeekdays = {
    "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"};

bool IsValid(Date date) {
  if (date.year < kFirstYear || date.year > kLastYear) return false;
  // Its parts wrap around past 255, and these have at most two digits.
  return (std::chrono::year(date.year) / date.month / date.day).ok();
}

// Whether no byte lies further above the pattern's than its slack allows.
[[gnu::always_inline]] inline bool HasShape(std::string_view text, std::string_view pattern,
                                            const char* slack) {
  using Bytes = uint8_t __attribute__((vector_size(kBlockSize)));
  constexpr auto kStep = static_cast<size_t>(kBlockSize);
  if (text.size() != pattern.size()) return false;
  uint32_t misfits = 0;
  if (text.size() < kStep) {
    for (size_t i = 0; i < text.size(); ++i) {
      misfits |= static_cast<uint8_t>(text[i] - pattern[i]) > slack[i] ? 1 : 0;
    }
    return misfits == 0;
  }
  for (size_t next = 0; next < text.size(); next += kStep) {
    const size_t at = std::min(next, text.size() - kStep);
    const auto load = [at](const char* bytes) {
      return std::bit_cast<Bytes>(LoadBlock(bytes + at));
    };
    const auto above = load(text.data()) - load(pattern.data()) > load(slack);
    misfits |= MatchBits(std::bit_cast<ByteBlock>(above));
  }
  return misfits == 0;
}

}  // namespace

// Finds where the fields of a date lie. DateLayout::Read() checks their values.
class DateParser {
 public:
  explicit DateParser(std::string_view text) : text_(text) {
    layout_.pattern_ = text;
    layout_.slack_.resize(text.size());
  }

  std::optional<DateLayout> Parse() && {
    const bool is_clock = Digits() >= 1 && Digits() <= 2 && Peek(Digits()) == ':';
    const bool found = is_clock ? TakeClock() && Has(DateLayout::kSecond) : TakeDateAndTime();
    return found && at_ == text_.size() ? std::optional(std::move(layout_)) : std::nullopt;
  }

 private:
  using enum DateLayout::Part;

  bool TakeDateAndTime() {
    if (TakeName(kWeekdays) != 0) SkipAny(", ");
    if (Digits() == 8 && Peek(8) == 'T') return TakeCompact();
    if (!TakeDate()) return false;
    if (at_ == text_.size()) return Has(kYear);
    if (!TakeAny("T_:") && !SkipAny(", ")) return false;
    if (!TakeClock()) return false;
    TakeZone();
    return Has(kYear) || (TakeAny(" ") && TakeField(kYear, 4, 4));  // As `date` prints it.
  }

  bool TakeCompact() {
    const bool found = MarkField(kYear, 4) && MarkField(kMonth, 2) && MarkField(kDay, 2) &&
                       TakeAny("T") && Digits() == 6 && MarkField(kHour, 2) &&
                       MarkField(kMinute, 2) && MarkField(kSecond, 2);
    TakeFraction();
    TakeZone();
    return found;
  }

  bool TakeDate() {
    if (TakeMonthName()) {
      if (!SkipAny(". -") || !TakeField(kDay, 1, 2)) return false;
      const size_t after_day = at_;
      if (!SkipAny(", -") || !TakeField(kYear, 4, 4)) at_ = after_day;
      return true;
    }
    if (TakeField(kYear, 4, 4)) {
      const char separator = Peek();
      return TakeAny("-/.") && (TakeMonthName() || TakeField(kMonth, 1, 2)) &&
             TakeAny({&separator, 1}) && TakeField(kDay, 1, 2);
    }
    if (!TakeField(kDay, 1, 2)) return false;
    const char separator = Peek();
    if (!SkipAny("-/. ")) return false;
    if (TakeMonthName()) return SkipAny("-/., ") && TakeYear();
    layout_.has_open_order_ = true;
    if (separator == ' ' || !TakeField(kMonth, 1, 2) || !TakeAny({&separator, 1})) return false;
    // "1.2.24" is a version.
    const bool is_padded = layout_.spans_[kDay].size + layout_.spans_[kMonth].size == 4;
    return separator == '/' || is_padded ? TakeYear() : TakeField(kYear, 4, 4);
  }

  bool TakeYear() { return TakeField(kYear, 4, 4) || TakeField(kYear, 2, 2); }

  bool TakeClock() {
    if (!TakeField(kHour, 1, 2) || !TakeAny(":") || !TakeField(kMinute, 2, 2)) return false;
    if (TakeAny(":")) {
      if (!TakeField(kSecond, 2, 2)) return false;
      TakeFraction();
    }
    const size_t after_digits = at_;
    if (!TakeWord("\u202F")) TakeAny(" ");
    if (TakeWord("am")) {
      layout_.half_ = DateLayout::Half::kMorning;
    } else if (TakeWord("pm")) {
      layout_.half_ = DateLayout::Half::kAfternoon;
    } else {
      at_ = after_digits;
    }
    return true;
  }

  void TakeFraction() {
    if (IsDigit(Peek(1)) && TakeAny(".,")) TakeField(kFraction, 1, 9);
  }

  // A zone's name alone is no offset: "CST" has three meanings.
  void TakeZone() {
    const size_t before = at_;
    TakeAny(" ");
    layout_.has_zone_ = TakeWord("z") || TakeWord("utc") || TakeWord("gmt");
    if (TakeOffset()) {
      layout_.has_zone_ = true;
      if (Has(kYear) && (Peek() == '[' || (Peek() == ' ' && !IsDigit(Peek(1))))) {
        at_ = text_.size();  // The name of the zone, as Java, Go and JavaScript add it.
      }
    }
    if (!layout_.has_zone_) at_ = before;
  }

  bool TakeOffset() {
    const auto pair_at = [this](size_t ahead) {
      const bool found = IsDigit(Peek(ahead)) && IsDigit(Peek(ahead + 1));
      return found ? ((Peek(ahead) - '0') * 10) + (Peek(ahead + 1) - '0') : -1;
    };
    const int hours = pair_at(1);
    if ((Peek() != '+' && Peek() != '-') || hours < 0 || hours > 14) return false;
    const size_t minutes_at = Peek(3) == ':' ? 4 : 3;
    const int minutes = pair_at(minutes_at);
    if (minutes > 59) return false;
    const int seconds = (hours * 3600) + (minutes < 0 ? 0 : minutes * 60);
    layout_.offset_seconds_ = Peek() == '-' ? -seconds : seconds;
    at_ += minutes < 0 ? 3 : minutes_at + 2;
    return true;
  }

  bool TakeMonthName() {
    layout_.named_month_ = TakeName(kMonths);
    return layout_.named_month_ != 0;
  }

  // Counts from 1. Three letters of a name are enough.
  int TakeName(std::span<const std::string_view> names) {
    size_t size = 0;
    while (IsAsciiLetter(Peek(size))) ++size;
    for (size_t i = 0; i < names.size() && size >= 3; ++i) {
      if (size <= names[i].size() && TakeWord(names[i].substr(0, size))) {
        return static_cast<int>(i) + 1;
      }
    }
    return 0;
  }

  bool TakeWord(std::string_view lowered) {
    for (size_t i = 0; i < lowered.size(); ++i) {
      if ((IsAsciiLetter(Peek(i)) ? Peek(i) | 32 : Peek(i)) != lowered[i]) return false;
    }
    at_ += lowered.size();
    return true;
  }

  bool TakeField(DateLayout::Part part, size_t min_digits, size_t max_digits) {
    return Digits() >= min_digits && Digits() <= max_digits && MarkField(part, Digits());
  }

  bool MarkField(DateLayout::Part part, size_t size) {
    layout_.spans_[part] = {static_cast<uint8_t>(at_), static_cast<uint8_t>(size)};
    for (; size > 0; --size, ++at_) {
      layout_.pattern_[at_] = '0';
      layout_.slack_[at_] = 9;
    }
    return true;
  }

  bool TakeAny(std::string_view bytes) {
    const bool found = at_ < text_.size() && bytes.contains(text_[at_]);
    at_ += found ? 1 : 0;
    return found;
  }

  bool SkipAny(std::string_view bytes) {
    const size_t before = at_;
    while (TakeAny(bytes)) {
    }
    return at_ != before;
  }

  [[nodiscard]] bool Has(DateLayout::Part part) const { return layout_.spans_[part].size > 0; }
  [[nodiscard]] char Peek(size_t ahead = 0) const {
    return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
  }
  [[nodiscard]] size_t Digits() const {
    size_t count = 0;
    while (IsDigit(Peek(count))) ++count;
    return count;
  }

  std::string_view text_;
  size_t at_ = 0;
  DateLayout layout_;
};

std::optional<DateLayout> DateLayout::Find(std::string_view text, bool is_year_first) {
  if (text.size() < std::string_view("1/1/24").size() || text.size() > kMaxDateBytes) {
    return std::nullopt;
  }
  // A date has digits, and starts with them or with a name. This spares most words the parser.
  const bool may_start_with_name = std::ranges::all_of(text.substr(0, 3), IsAsciiLetter);
  if (!IsDigit(text.front()) && !(may_start_with_name && std::ranges::any_of(text, IsDigit))) {
    return std::nullopt;
  }
  std::optional<DateLayout> layout = DateParser(text).Parse();
  if (layout && is_year_first && layout->has_three_pairs()) {
    std::swap(layout->spans_[kYear], layout->spans_[kDay]);
    layout->has_open_order_ = false;
  }
  DateValue value;
  if (layout && !layout->Read(text, value)) layout.reset();
  return layout;
}

inline int DateLayout::Field(std::string_view text, Part part) const {
  const char* digits = text.data() + spans_[part].at;
  if (spans_[part].size == 2) return ((digits[0] - '0') * 10) + (digits[1] - '0');
  int number = 0;
#pragma clang loop vectorize(disable) unroll(disable)
  for (size_t i = 0; i < spans_[part].size; ++i) number = (number * 10) + (digits[i] - '0');
  return number;
}

inline int64_t DateLayout::NanosInMinute(std::string_view text) const {
  return (Field(text, kSecond) * kNanosPerSecond) +
         (int64_t{Field(text, kFraction)} * kNanosPerStep[spans_[kFraction].size]);
}

size_t DateLayout::ReadSameMinute(std::string_view like, Cell value,
                                  std::span<const std::string_view> texts, Cell* out) const {
  std::array<char, kMaxDateBytes> pattern{};
  std::array<char, kMaxDateBytes> slack{};
  for (size_t i = 0; i < like.size(); ++i) pattern[i] = like[i];
  for (const Span span : {spans_[kSecond], spans_[kFraction]}) {
    for (size_t i = span.at; i < span.at + span.size; ++i) {
      pattern[i] = '0';
      slack[i] = 9;
    }
  }
  if (spans_[kSecond].size > 0) slack[spans_[kSecond].at] = 5;
  const int64_t minute = value.integer() - NanosInMinute(like);
  size_t count = 0;
  for (;
       count < texts.size() && HasShape(texts[count], {pattern.data(), like.size()}, slack.data());
       ++count) {
    out[count] = Cell::Integer(minute + NanosInMinute(texts[count]));
  }
  return count;
}

bool DateLayout::Read(std::string_view text, DateValue& value) const {
  if (!HasShape(text, pattern_, slack_.data())) return false;
  const auto field = [&](Part part) { return Field(text, part); };

  int hour = field(kHour);
  const int minute = field(kMinute);
  if (half_ != Half::kNone) {
    if (hour < 1 || hour > 12) return false;
    hour = (hour % 12) + (half_ == Half::kAfternoon ? 12 : 0);
  }
  if (minute > 59 || field(kSecond) > 59) return false;
  int64_t seconds = (hour * 3600) + (minute * 60) - offset_seconds_;

  value = {};
  if (has_date()) {
    Date date{field(kYear), named_month_ + field(kMonth), field(kDay)};
    if (spans_[kYear].size == 2) date.year += date.year < kFirstShortYear ? 2000 : 1900;
    if (has_open_order_) {
      value.may_be_year_first =
          has_three_pairs() && IsValid({2000 + date.day, date.month, field(kYear)});
      value.is_month_first = date.month > 12;
      value.fits_both_orders = date.month <= 12 && date.day <= 12;
      value.depends_on_order = value.fits_both_orders && date.month != date.day;
      if (value.is_month_first) std::swap(date.month, date.day);
    }
    if (hour > 23 || !IsValid(date)) return false;
    seconds += DaysFromDate(date) * kSecondsPerDay;
  }
  value.nanos = (seconds * kNanosPerSecond) + NanosInMinute(text);
  return true;
}

std::string DateLayout::Spelling(int64_t nanos, bool is_month_first) const {
  std::string text = pattern_;
  const auto write = [&](Part part, int64_t number) {
    for (size_t i = spans_[part].size; i-- > 0; number /= 10) {
      text[spans_[part].at + i] = static_cast<char>('0' + (number % 10));
    }
  };
  nanos += offset_seconds_ * kNanosPerSecond;
  if (has_date()) {
    const int64_t days = FloorDivide(nanos, kNanosPerDay);
    const Date date = DateFromDays(days);
    write(kYear, date.year);
    write(is_month_first ? kDay : kMonth, date.month);
    write(is_month_first ? kMonth : kDay, date.day);
    nanos -= days * kNanosPerDay;
  }
  const int64_t seconds = nanos / kNanosPerSecond;
  write(kHour, half_ == Half::kNone ? seconds / 3600 : (((seconds / 3600) + 11) % 12) + 1);
  write(kMinute, seconds / 60 % 60);
  write(kSecond, seconds % 60);
  if (const size_t digits = spans_[kFraction].size; digits > 0) {
    write(kFraction, nanos % kNanosPerSecond / kNanosPerStep[digits]);
  }
  return text;
}

int64_t DateLayout::WithMonthFirst(int64_t nanos) const {
  const int64_t days = FloorDivide(nanos + (offset_seconds_ * kNanosPerSecond), kNanosPerDay);
  const Date date = DateFromDays(days);
  return nanos + ((DaysFromDate({date.year, date.day, date.month}) - days) * kNanosPerDay);
}

}  // namespace tracepivot::rows
