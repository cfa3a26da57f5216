#include "core/scan/json_keys.h"

#include <optional>

#include "core/base/strings.h"

namespace tracepivot {

JsonKeys::JsonKeys() : nodes_(kFirst) {
  edges_.Insert(KeyIndex::Pair(kEnd, names_.Intern("")));
  edges_.Insert(KeyIndex::Pair(kEnd, names_.Intern("(other)")));
}

JsonKey JsonKeys::Child(JsonKey parent, std::string_view name) {
  if (size() >= kMaxKeys) {
    const std::optional<Code> code = names_.Find(name);
    const JsonKey known = code ? edges_.Find(KeyIndex::Pair(parent, *code)) : KeyIndex::kAbsent;
    return known == KeyIndex::kAbsent ? kOverflow : known;
  }
  const JsonKey key = edges_.Insert(KeyIndex::Pair(parent, names_.Intern(name)));
  if (key >= nodes_.size()) nodes_.resize(key + 1);
  return key;
}

std::string JsonKeys::Path(JsonKey key, JsonKey ancestor) const {
  std::string path(name(key));
  for (key = parent(key); key != ancestor && key != kEnd; key = parent(key)) {
    path = Concat(name(key), '.', path);
  }
  return path;
}

}  // namespace tracepivot
