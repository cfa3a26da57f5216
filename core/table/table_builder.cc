#include "core/table/table_builder.h"

#include <algorithm>
#include <utility>

#include "core/table/projections.h"

namespace tracepivot {
namespace {

Status CheckValues(const ColumnValues& values) {
  const bool composed =
      values.composition && (values.composition->function || !values.composition->formula.empty());
  if (!values.projection && !composed) return Fail(ErrorCode::kPlugin, "it has no values");
  return {};
}

Status CheckVariants(const VariantsNode& tree) {
  const std::vector<ColumnVariant> variants = FlattenVariants(tree);
  for (size_t i = 0; i < variants.size(); ++i) {
    const ColumnVariantIdentifier& id = variants[i].identifier;
    if (id.name.empty()) return Fail(ErrorCode::kPlugin, "a variant has no name");
    TP_RETURN_IF_ERROR(CheckValues(variants[i].column->values));
    for (size_t j = 0; j < i; ++j) {
      if (variants[j].identifier.name == id.name || variants[j].identifier.guid == id.guid) {
        return Fail(ErrorCode::kPlugin, "the variant `", id.name, "` is a duplicate");
      }
    }
  }
  return {};
}

}  // namespace

TableBuilder::TableBuilder(TableDescriptor descriptor, RowId row_count) {
  table_.descriptor_ = std::move(descriptor);
  table_.row_count_ = row_count;
}

AddedColumn TableBuilder::AddColumnWithVariants(ColumnConfiguration configuration,
                                                ColumnValues values,
                                                const VariantsCallback& add_variants) {
  AddedColumn added{{configuration.name}};
  const Status status =
      Add(MakeDataColumn(std::move(configuration), std::move(values)), add_variants);
  if (!status) {
    added.error = {status.error().code, Concat("The column `", added.column,
                                               "` cannot be added: ", status.error().message)};
    errors_.push_back(*added.error);
  }
  return added;
}

Status TableBuilder::Add(const DataColumnPtr& column, const VariantsCallback& add_variants) {
  const std::string& name = column->configuration.name;
  if (name.empty()) return Fail(ErrorCode::kPlugin, "it has no name");
  TP_RETURN_IF_ERROR(CheckValues(column->values));
  TP_ASSIGN_OR_RETURN(VariantsNodePtr tree, BuilderCallbackInvoker(column).Invoke(add_variants));
  TP_RETURN_IF_ERROR(CheckVariants(*tree));
  if (!table_.by_name_.emplace(name, column).second) {
    return Fail(ErrorCode::kPlugin, "its name is a duplicate");
  }
  table_.columns_.push_back(column);
  if (tree != NoVariants()) table_.registrar_.trees_.emplace(name, std::move(tree));
  return {};
}

void TableBuilder::SetRoles(TableRoles roles) {
  table_.clipped_duration_ =
      roles.start && roles.duration ? Clipped(roles.start, roles.duration) : nullptr;
  table_.roles_ = std::move(roles);
}

void TableBuilder::AddPreset(Preset preset) {
  std::vector<Preset>& presets = table_.presets_;
  std::erase_if(presets, [&](const Preset& other) { return other.name == preset.name; });
  preset.view.table = table_.descriptor_.id;
  const auto place = std::ranges::find_if(
      presets, [&](const Preset& other) { return other.priority < preset.priority; });
  presets.insert(place, std::move(preset));
}

}  // namespace tracepivot
