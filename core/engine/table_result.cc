#include "core/engine/table_result.h"

#include <algorithm>
#include <utility>

#include "core/query/formula/binder.h"
#include "core/query/output/format.h"
#include "core/query/pivot/query_cache.h"
#include "core/query/pivot/row_list.h"

namespace tracepivot {
namespace {

Result<NamedColumn> FindNamed(const Names& names, std::string_view name) {
  if (std::optional<NamedColumn> found = names.Find(name, Side::kMain, true)) return *found;
  const std::string nearest = names.Nearest(name, Side::kMain);
  return Fail(ErrorCode::kView, "There is no column `", Excerpt(name), "`",
              nearest.empty() ? "." : Concat(": did you mean `", nearest, "`?"));
}

// A variant has its base's name, so it is bound as that column's variant.
Result<ExprPtr> BindColumn(const Names& names, const DataColumn& column, ExprPool& pool) {
  TP_ASSIGN_OR_RETURN(NamedColumn named, FindNamed(names, column.configuration.name));
  ColumnChoice choice{std::move(named)};
  for (ColumnVariant& variant : FlattenVariants(*choice.named.variants)) {
    if (variant.column.get() == &column) choice.variant = std::move(variant);
  }
  return Binder(names, pool)
      .BindColumn(choice, {column.values.projection ? Level::kRow : Level::kGroup});
}

}  // namespace

Result<DataColumnPtr> TableResult::FetchColumn(std::string_view name) const {
  TP_ASSIGN_OR_RETURN(const NamedColumn named, FindNamed({&table_, nullptr, own_columns_}, name));
  return named.column;
}

Result<std::vector<ColumnVariantIdentifier>> TableResult::Variants(std::string_view column) const {
  TP_ASSIGN_OR_RETURN(const NamedColumn named, FindNamed({&table_, nullptr, own_columns_}, column));
  std::vector<ColumnVariantIdentifier> identifiers;
  for (ColumnVariant& variant : FlattenVariants(*named.variants)) {
    identifiers.push_back(std::move(variant.identifier));
  }
  return identifiers;
}

Result<DataColumnPtr> TableResult::FetchVariant(std::string_view column,
                                                std::string_view name_or_guid) const {
  TP_ASSIGN_OR_RETURN(const NamedColumn named, FindNamed({&table_, nullptr, own_columns_}, column));
  std::vector<std::string> names;
  for (const ColumnVariant& variant : FlattenVariants(*named.variants)) {
    if (variant.identifier.Matches(name_or_guid)) return variant.column;
    names.push_back(variant.identifier.name);
  }
  return Fail(ErrorCode::kView, "`", Excerpt(column), "` has no variant `", Excerpt(name_or_guid),
              "` (it has ", names.empty() ? "none" : Join(names, ", "), ").");
}

ColumnDescription TableResult::Describe(const DataColumn& column) const {
  ColumnDescription description{column.configuration, SpellName(column.configuration.name)};
  if (column.values.projection) {
    description.type = column.values.projection->type();
    description.aggregation = LegalAggregation(column.configuration.aggregation, description.type);
    return description;
  }
  // The table stands in as its own baseline, so that a formula that compares has a type too.
  ExprPool pool;
  const Result<ExprPtr> bound = BindColumn({&table_, &table_, own_columns_}, column, pool);
  description.type = bound ? (*bound)->type() : kRealType;
  return description;
}

Result<ColumnData> TableResult::Read(const DataColumn& column, RowId first, RowId count) const {
  QueryCache cache;
  TP_ASSIGN_OR_RETURN(const ExprPtr expr,
                      BindColumn({&table_, nullptr, own_columns_}, column, cache.exprs));
  // Nothing made here outlives the call, so the table needs no owner.
  const std::shared_ptr<const Table> table(std::shared_ptr<const Table>(), &table_);
  std::shared_ptr<GroupTree> tree;
  TP_RETURN_IF_ERROR(cache.TreeFor({{{table, {{}, trace_duration_}}}}, tree).RunToEnd());
  const RowList all(tree, kRootNode);
  const RowBatch rows =
      RowBatch(0, table_.row_count()).Slice(std::min(first, table_.row_count()), count);
  Vector values(0, expr->type().is_real);
  for (size_t done = 0; done < rows.size(); done += kBatchSize) {
    values.Append(all.Evaluate(expr, rows.Slice(done, kBatchSize)));
  }
  return ToColumnData(values, expr->meaning);
}

}  // namespace tracepivot
