#include "core/base/json.h"

#include <optional>
#include <utility>

#include "core/base/numbers.h"
#include "core/base/utf8.h"

namespace tracepivot {
namespace {

constexpr std::string_view kHexDigits = "0123456789abcdef";
constexpr std::string_view kEscapeLetters = "\"\\bfnrt/";
constexpr std::string_view kEscaped = "\"\\\b\f\n\r\t/";

class Parser {
 public:
  explicit Parser(std::string_view text) : size_(text.size()), rest_(text) {}

  Result<Json> ParseAll() {
    Take("\xEF\xBB\xBF");
    Json root;
    const bool parsed = ParseValue(root, 0);
    SkipSpace();
    if (parsed && rest_.empty()) return root;
    if (too_deep_) return Fail(ErrorCode::kLimit, "it is nested over ", Json::kMaxDepth, " deep");
    return Fail(ErrorCode::kInput, "it is not valid JSON at byte ", size_ - rest_.size());
  }

 private:
  void SkipSpace() {
    while (!rest_.empty() && IsSpace(rest_.front())) rest_.remove_prefix(1);
  }
  bool Take(std::string_view word) {
    const bool found = rest_.starts_with(word);
    if (found) rest_.remove_prefix(word.size());
    return found;
  }
  bool TakeToken(std::string_view word) {
    SkipSpace();
    return Take(word);
  }

  bool ParseValue(Json& out, int depth) {
    too_deep_ = depth > Json::kMaxDepth;
    if (too_deep_) return false;
    if (TakeToken("{")) return ParseItems(out, Json::Type::kObject, depth);
    if (Take("[")) return ParseItems(out, Json::Type::kArray, depth);
    if (Take("null")) return true;
    if (Take("\"")) {
      out.type = Json::Type::kString;
      return ParseString(out.text);
    }
    if (const bool is_true = Take("true"); is_true || Take("false")) {
      out = Json::Boolean(is_true);
      return true;
    }
    out = Json::Number(std::string(rest_.substr(0, rest_.find_first_not_of("0123456789+-.eE"))));
    return ParseReal(out.text) && Take(out.text);
  }

  bool ParseItems(Json& out, Json::Type type, int depth) {
    out.type = type;
    const bool named = type == Json::Type::kObject;
    if (TakeToken(named ? "}" : "]")) return true;
    do {
      if (named && !(TakeToken("\"") && ParseString(out.names.emplace_back()) && TakeToken(":"))) {
        return false;
      }
      if (!ParseValue(out.items.emplace_back(), depth + 1)) return false;
    } while (TakeToken(","));
    return Take(named ? "}" : "]");
  }

  std::optional<char32_t> TakeHex() {
    const std::string digits = Lower(rest_.substr(0, 4));
    if (digits.size() != 4 || digits.find_first_not_of(kHexDigits) != std::string::npos) return {};
    char32_t unit = 0;
    for (const char digit : digits) unit = (unit * 16) + kHexDigits.find(digit);
    rest_.remove_prefix(4);
    return unit;
  }

  // Takes the next escape too, if the two are a pair.
  char32_t WithLowSurrogate(char32_t unit) {
    const std::string_view before = rest_;
    const char32_t low = (unit & 0xFC00) == 0xD800 && Take("\\u") ? TakeHex().value_or(0) : 0;
    if ((low & 0xFC00) == 0xDC00) return 0x10000 + ((unit & 0x3FF) << 10) + (low & 0x3FF);
    rest_ = before;
    return unit;
  }

  bool ParseString(std::string& out) {
    while (!Take("\"")) {
      if (rest_.empty() || static_cast<uint8_t>(rest_.front()) < ' ') return false;
      if (Take("\\u")) {
        const std::optional<char32_t> unit = TakeHex();
        if (!unit) return false;
        AppendUtf8(WithLowSurrogate(*unit), out);
      } else if (Take("\\")) {
        if (rest_.empty() || !kEscapeLetters.contains(rest_.front())) return false;
        out += kEscaped[kEscapeLetters.find(rest_.front())];
        rest_.remove_prefix(1);
      } else {
        AppendUtf8(TakeCodePoint(rest_), out);
      }
    }
    return true;
  }

  size_t size_;
  std::string_view rest_;
  bool too_deep_ = false;
};

}  // namespace

Result<Json> Json::Parse(std::string_view text) { return Parser(text).ParseAll(); }

const Json* Json::Find(std::string_view name) const {
  for (size_t i = names.size(); i-- > 0;) {
    if (names[i] == name) return &items[i];
  }
  return nullptr;
}

void Json::Set(std::string_view name, Json value) {
  names.emplace_back(name);
  items.push_back(std::move(value));
}

void Json::AppendTo(std::string& out) const {
  if (type == Type::kString) return AppendJsonString(text, out);
  if (type != Type::kArray && type != Type::kObject) {
    out += type == Type::kNull ? "null" : text;
    return;
  }
  out += type == Type::kArray ? '[' : '{';
  for (size_t i = 0; i < items.size(); ++i) {
    if (i > 0) out += ',';
    if (type == Type::kObject) {
      AppendJsonString(names[i], out);
      out += ':';
    }
    items[i].AppendTo(out);
  }
  out += type == Type::kArray ? ']' : '}';
}

void AppendJsonString(std::string_view text, std::string& out) {
  out += '"';
  while (!text.empty()) {
    const char32_t c = TakeCodePoint(text);
    if (c != '"' && c != '\\' && !IsControl(c)) {
      AppendUtf8(c, out);
    } else if (const size_t known = kEscaped.find(static_cast<char>(c));
               known != std::string::npos) {
      out += Concat('\\', kEscapeLetters[known]);
    } else {
      out += Concat("\\u00", kHexDigits[c >> 4], kHexDigits[c & 15]);
    }
  }
  out += '"';
}

}  // namespace tracepivot
