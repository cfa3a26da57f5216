#include "core/query/view/region_plan.h"

#include "core/query/regions/regions.h"

namespace tracepivot {
namespace {

template <typename... Parts>
std::unexpected<Error> Refuse(const Table& table, const Parts&... parts) {
  return Fail(ErrorCode::kView, "The table `", table.descriptor().id, "` ", parts...);
}

}  // namespace

Result<std::shared_ptr<const RegionSpec>> PlanRegions(const During& during, const TimedTable& input,
                                                      const Names& names, Side side,
                                                      ExprPool& pool) {
  const Table& source = *input.of_regions;
  const Table& target = *input.table;
  if (!target.roles().start) return Refuse(target, "has no times, so `during` cannot apply to it.");
  if (!source.roles().start || !source.roles().duration) {
    return Refuse(source, "cannot give regions to `during`: its rows need a start and a duration.");
  }
  RegionSpec spec{.rows = {input.of_regions, {{}, input.trace_duration}}};
  if (!during.on.empty()) {
    spec.on = during.on == "thread" ? Owner::kThread : Owner::kProcess;
    for (const Table* table : {&source, &target}) {
      if (table->owners(*spec.on).ids) continue;
      return Refuse(*table, "does not say which ", during.on, " a row is on, so `during` cannot ",
                    "keep to the same ", during.on, ".");
    }
  }

  // The view's own columns are formulas of its table, so regions from another table cannot use
  // them.
  FieldPlanner of_source(&source == &target ? names : *names.of_regions, pool);
  TP_ASSIGN_OR_RETURN(spec.rows.filter,
                      of_source.PlanCondition(during.filter, {Level::kRow, side}, "during"));
  TP_ASSIGN_OR_RETURN(
      spec.keep,
      FieldPlanner(names, pool)
          .PlanCondition(during.keep, {Level::kRow, side, "`keep`", true}, "during.keep"));
  if (spec.keep && ReadsRows(*spec.keep)) {
    const Error error{ErrorCode::kFormula, "`during.keep` can only test `region.*`."};
    return std::unexpected(InField(error, "during.keep", during.keep));
  }
  return std::make_shared<const RegionSpec>(std::move(spec));
}

}  // namespace tracepivot
