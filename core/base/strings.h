// Small string helpers. Text is UTF-8 everywhere.

#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tracepivot {

// One argument of Concat(). Keeps that template tiny, since every error message instantiates it.
class TextPiece {
 public:
  // NOLINTBEGIN(google-explicit-constructor)
  TextPiece(std::string_view text) : text_(text) {}
  TextPiece(const std::string& text) : text_(text) {}
  TextPiece(const char* text) : text_(text) {}
  TextPiece(const char& letter) : text_(&letter, 1) {}
  template <std::integral T>
  TextPiece(T number) : number_(static_cast<int64_t>(number)) {}
  // NOLINTEND(google-explicit-constructor)

  void AppendTo(std::string& out) const;

 private:
  std::string_view text_;
  std::optional<int64_t> number_;
};

std::string ConcatPieces(std::initializer_list<TextPiece> pieces);

// Joins strings, characters and integers.
template <typename... Parts>
std::string Concat(const Parts&... parts) {
  return ConcatPieces({TextPiece(parts)...});
}

constexpr bool IsDigit(char c) { return c >= '0' && c <= '9'; }
constexpr bool IsAsciiLetter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
constexpr bool IsSpace(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

std::string_view Trim(std::string_view text);
std::string Join(std::span<const std::string> parts, std::string_view separator);
std::string ReplaceAll(std::string_view text, std::string_view from, std::string_view to);

// Folds Latin, Greek and Cyrillic letters.
std::string Lower(std::string_view text);

// Orders runs of digits by value, so "step9" comes before "step10". Only equal texts tie.
int CompareNatural(std::string_view a, std::string_view b);

// The candidate that `name` most likely misspells, or an empty string.
std::string NearestName(std::string_view name, std::span<const std::string> candidates);

// The start of a long text, for a message.
std::string Excerpt(std::string_view text, size_t max_bytes = 60);

}  // namespace tracepivot
