#include "core/query/formula/names.h"

#include "core/query/formula/lexer.h"

namespace tracepivot {
namespace {

DataColumnPtr FindIgnoringCase(const Table& table, std::string_view name) {
  const std::string wanted = Lower(name);
  DataColumnPtr found;
  for (const DataColumnPtr& column : table.columns()) {
    if (Lower(column->configuration.name) != wanted) continue;
    if (found) return nullptr;
    found = column;
  }
  return found;
}

}  // namespace

std::optional<NamedColumn> Names::Find(std::string_view name, Side side, bool include_own) const {
  for (const bool exact : {true, false}) {
    for (const Table* source : {include_own ? own : nullptr, table(side)}) {
      if (source == nullptr) continue;
      if (const DataColumnPtr column =
              exact ? source->FindColumn(name) : FindIgnoringCase(*source, name)) {
        return NamedColumn{column, source->registrar().TreeOf(column->configuration.name),
                           source == own};
      }
    }
  }
  return std::nullopt;
}

std::string Names::Nearest(std::string_view name, Side side) const {
  std::vector<std::string> candidates;
  for (const Table* source : {own, table(side)}) {
    if (source == nullptr) continue;
    for (const DataColumnPtr& column : source->columns()) {
      if (column->configuration.label == name) return SpellName(column->configuration.name);
      candidates.push_back(column->configuration.name);
    }
  }
  candidates.emplace_back("range_length");
  const std::string nearest = NearestName(name, candidates);
  return nearest.empty() ? "" : SpellName(nearest);
}

}  // namespace tracepivot
