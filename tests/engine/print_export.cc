#include "tests/engine/print_export.h"

#include "core/engine/table_export.h"

namespace tracepivot::test {
namespace {

void Append(const PackedValues& values, std::string& out) {
  for (const Cell number : values.numbers) out += Concat(" ", number.integer());
  for (const uint32_t code : values.codes) out += Concat(" #", code);
  out += values.dictionary;
}

}  // namespace

std::string PrintExport(const DataSet& data, std::string_view table_id) {
  std::string out;
  for (const Table& table : data.tables()) {
    if (!table_id.empty() && table.descriptor().id != table_id) continue;
    const TableExport exported(LayOut(table, "trace", data.duration()), table.row_count());
    for (size_t column = 0; column < exported.columns().size(); ++column) {
      out += Concat(table.descriptor().id, ".", exported.columns()[column].name, ":");
      for (RowId first = 0, size = 0; (size = exported.GroupSize(first)) > 0; first += size) {
        const PackedColumn packed = exported.Read(column, {first, size});
        for (const uint32_t count : packed.counts) out += Concat(" x", count);
        Append(packed.keys, out);
        Append(packed.values, out);
      }
      out += "\n";
    }
  }
  return out;
}

}  // namespace tracepivot::test
