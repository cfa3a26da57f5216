#include "core/query/formula/date_literal.h"

#include <string>

#include "core/base/calendar.h"
#include "core/base/numbers.h"
#include "core/base/strings.h"

namespace tracepivot {

std::optional<int64_t> ParseDateLiteral(std::string_view text) {
  constexpr std::string_view kShape = "0000-00-00 00:00:00.000000000";
  constexpr size_t kDateEnd = 10;
  constexpr size_t kMinuteEnd = 16;
  constexpr size_t kSecondEnd = 19;

  if (text.ends_with('Z')) text.remove_suffix(1);
  const bool whole_fields =
      text.size() == kDateEnd || text.size() == kMinuteEnd || text.size() >= kSecondEnd;
  if (!whole_fields || text.size() > kShape.size()) return std::nullopt;
  std::string full = Concat(text, kShape.substr(text.size()));
  if (full[kDateEnd] == 'T') full[kDateEnd] = ' ';
  for (size_t i = 0; i < full.size(); ++i) {
    if (kShape[i] == '0' ? !IsDigit(full[i]) : full[i] != kShape[i]) return std::nullopt;
  }

  const auto field = [&full](size_t at, size_t length) {
    return static_cast<int>(ParseInteger(full.substr(at, length)).value_or(0));
  };
  const Date date{field(0, 4), field(5, 2), field(8, 2)};
  const bool fits = date.year >= 1678 && date.year <= 2261 && date.month >= 1 && date.month <= 12;
  if (!fits || DateFromDays(DaysFromDate(date)) != date) return std::nullopt;
  if (field(11, 2) > 23 || field(14, 2) > 59 || field(17, 2) > 59) return std::nullopt;
  const int of_day = (field(11, 2) * 3600) + (field(14, 2) * 60) + field(17, 2);
  return (((DaysFromDate(date) * kSecondsPerDay) + of_day) * kNanosPerSecond) + field(20, 9);
}

}  // namespace tracepivot
