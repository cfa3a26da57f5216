#include "core/base/strings.h"

#include <algorithm>

#include "core/base/utf8.h"

namespace tracepivot {
namespace {

char32_t LowerLetter(char32_t c) {
  const auto within = [c](char32_t first, char32_t last) { return c >= first && c <= last; };
  if (within('A', 'Z') || (within(0xC0, 0xDE) && c != 0xD7)) return c + 32;
  if (within(0x391, 0x3AB) || within(0x410, 0x42F)) return c + 32;
  if (within(0x400, 0x40F)) return c + 80;
  if (within(0x100, 0x12F) || within(0x132, 0x137) || within(0x14A, 0x177)) return c | 1;
  if (within(0x139, 0x148) || within(0x179, 0x17E)) return c + (c & 1);
  return c;
}

// Takes the digits at the front of `text`, and returns them without leading zeros.
std::string_view TakeDigits(std::string_view& text) {
  size_t end = 0;
  while (end < text.size() && IsDigit(text[end])) ++end;
  std::string_view digits = text.substr(0, end);
  text.remove_prefix(end);
  digits.remove_prefix(std::min(digits.find_first_not_of('0'), digits.size()));
  return digits;
}

// Swapping two neighbours counts as one edit.
size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> older(b.size() + 1);
  std::vector<size_t> previous(b.size() + 1);
  std::vector<size_t> current(b.size() + 1);
  for (size_t j = 0; j <= b.size(); ++j) previous[j] = j;
  for (size_t i = 1; i <= a.size(); ++i) {
    current[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t replace = previous[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
      current[j] = std::min({previous[j] + 1, current[j - 1] + 1, replace});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        current[j] = std::min(current[j], older[j - 2] + 1);
      }
    }
    older.swap(previous);
    previous.swap(current);
  }
  return previous[b.size()];
}

}  // namespace

void TextPiece::AppendTo(std::string& out) const {
  if (number_) {
    out += std::to_string(*number_);
  } else {
    out += text_;
  }
}

std::string ConcatPieces(std::initializer_list<TextPiece> pieces) {
  std::string out;
  for (const TextPiece& piece : pieces) piece.AppendTo(out);
  return out;
}

std::string_view Trim(std::string_view text) {
  while (!text.empty() && IsSpace(text.front())) text.remove_prefix(1);
  while (!text.empty() && IsSpace(text.back())) text.remove_suffix(1);
  return text;
}

std::string Join(std::span<const std::string> parts, std::string_view separator) {
  std::string out;
  for (size_t i = 0; i < parts.size(); ++i) {
    if (i > 0) out += separator;
    out += parts[i];
  }
  return out;
}

std::string ReplaceAll(std::string_view text, std::string_view from, std::string_view to) {
  std::string out;
  for (size_t at = text.find(from); !from.empty() && at != std::string_view::npos;
       at = text.find(from)) {
    out.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return out.append(text);
}

std::string Lower(std::string_view text) {
  std::string out;
  out.reserve(text.size());
  while (!text.empty()) AppendUtf8(LowerLetter(TakeCodePoint(text)), out);
  return out;
}

int CompareNatural(std::string_view a, std::string_view b) {
  const int spelling = a.compare(b);
  const auto fold = [](char c) { return static_cast<uint8_t>(IsAsciiLetter(c) ? c | 32 : c); };
  while (!a.empty() && !b.empty()) {
    if (IsDigit(a.front()) && IsDigit(b.front())) {
      const std::string_view left = TakeDigits(a);
      const std::string_view right = TakeDigits(b);
      if (left.size() != right.size()) return left.size() < right.size() ? -1 : 1;
      if (left != right) return left.compare(right);
      continue;
    }
    if (fold(a.front()) != fold(b.front())) return fold(a.front()) - fold(b.front());
    a.remove_prefix(1);
    b.remove_prefix(1);
  }
  if (a.empty() != b.empty()) return a.empty() ? -1 : 1;
  return spelling;
}

std::string NearestName(std::string_view name, std::span<const std::string> candidates) {
  constexpr size_t kMaxCompared = 100;
  if (name.size() > kMaxCompared) return "";
  const std::string wanted = Lower(name);
  const size_t tolerance = std::max<size_t>(1, (wanted.size() + 1) / 3);
  size_t best_distance = tolerance + 2;
  std::string best;
  for (const std::string& candidate : candidates) {
    if (candidate.size() > kMaxCompared) continue;
    const std::string lowered = Lower(candidate);
    size_t distance = EditDistance(wanted, lowered);
    if (distance > tolerance) {
      // "bytes" for "args.bytes", or "dur" for "duration": worse than any near spelling.
      const bool is_part = lowered.ends_with("." + wanted) || lowered.starts_with(wanted);
      distance = tolerance + (is_part && wanted.size() > 1 ? 1 : 2);
    }
    if (distance < best_distance) {
      best_distance = distance;
      best = candidate;
    }
  }
  return best;
}

std::string Excerpt(std::string_view text, size_t max_bytes) {
  if (text.size() <= max_bytes) return SanitizeUtf8(text);
  while (max_bytes > 0 && IsContinuationByte(text[max_bytes])) --max_bytes;
  return SanitizeUtf8(text.substr(0, max_bytes)) + "…";
}

}  // namespace tracepivot
