// What must not compile. Each refusal has a twin that does, so a misspelt name cannot pass.

#include <concepts>

#include "core/table/table_builder.h"

namespace tracepivot {
namespace {

using Name = ColumnVariantIdentifier;

template <typename Builder>
concept TakesToggle =
    requires(Builder builder, Name id, ProjectionPtr values) { builder.WithToggle(id, values); };
template <typename Builder, typename Values = HierarchicalProjectionPtr>
concept TakesHierarchicalToggle =
    requires(Builder builder, Name id, Values paths) { builder.WithHierarchicalToggle(id, paths); };
template <typename Builder>
concept TakesToggledModes = requires(Builder builder) { builder.WithToggledModes("", nullptr); };
template <typename Builder>
concept TakesModes = requires(Builder builder, Name id) { builder.WithModes(id); };
template <typename Builder>
concept TakesMode =
    requires(Builder builder, Name id, ProjectionPtr values) { builder.WithMode(id, values); };
template <typename Builder>
concept TakesDefaultMode = requires(Builder builder) { builder.WithDefaultMode(""); };
template <typename Builder>
concept Builds = requires(Builder builder) { builder.Build(); };

using Root = const RootColumnBuilder&;
using AfterToggle = decltype(std::declval<Root>().WithToggle({}, ProjectionPtr()));
using AfterToggledModes = decltype(std::declval<Root>().WithToggledModes("", nullptr));
using AfterModes = decltype(std::declval<Root>().WithModes({}));
using AfterMode = decltype(std::declval<AfterModes>().WithMode({}, ProjectionPtr()));
using AfterDefaultMode = decltype(std::declval<AfterModes>().WithDefaultMode(""));

// No toggle of any kind follows modes.
static_assert(TakesToggle<Root> && TakesToggle<AfterToggle>);
static_assert(!TakesToggle<AfterModes> && !TakesToggle<AfterMode>);
static_assert(!TakesToggle<AfterDefaultMode> && !TakesToggle<AfterToggledModes>);
static_assert(TakesHierarchicalToggle<AfterToggle> && !TakesHierarchicalToggle<AfterModes>);
static_assert(TakesToggledModes<AfterToggle> && !TakesToggledModes<AfterModes>);
static_assert(std::convertible_to<Root, ChainBuilder>);
static_assert(!std::convertible_to<AfterModes, ChainBuilder>);

// Only the root starts modes, and a default ends them.
static_assert(TakesModes<Root> && !TakesModes<AfterToggle> && !TakesModes<AfterModes>);
static_assert(TakesMode<AfterMode> && !TakesMode<Root> && !TakesMode<AfterDefaultMode>);
static_assert(TakesDefaultMode<AfterMode> && !TakesDefaultMode<AfterDefaultMode>);
static_assert(Builds<AfterDefaultMode> && Builds<AfterToggledModes>);

// A hierarchical form takes paths only.
static_assert(TakesHierarchicalToggle<Root> && !TakesHierarchicalToggle<Root, ProjectionPtr>);

// Plugins reach the registrar neither directly nor through the table.
template <typename Builder>
concept ReachesRegistrar = requires(Builder& builder) { builder.registrar(); };
template <typename Builder>
concept ReachesTable = requires(Builder& builder) { builder.table(); };

static_assert(ReachesRegistrar<TableBuilder> && !ReachesRegistrar<PluginTableBuilder>);
static_assert(ReachesTable<TableBuilder> && !ReachesTable<PluginTableBuilder>);
static_assert(std::convertible_to<TableBuilder&, PluginTableBuilder&>);
static_assert(!std::convertible_to<PluginTableBuilder&, TableBuilder&>);

}  // namespace
}  // namespace tracepivot
