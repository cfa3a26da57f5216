#include "core/table/column_builders.h"

#include <algorithm>
#include <utility>

namespace tracepivot {
namespace {

class LastTree final : public ColumnVariantsProcessor {
 public:
  void Process(Result<VariantsNodePtr> built) override { tree = std::move(built); }

  Result<VariantsNodePtr> tree = NoVariants();
};

template <typename Builder>
Result<VariantsNodePtr> Run(const std::function<void(const Builder&)>& callback,
                            const DataColumnPtr& base) {
  const auto last = std::make_shared<LastTree>();
  if (callback) callback(Builder(base, last));
  return last->tree;
}

template <typename Node>
VariantsNodePtr MakeVariantNode(const ColumnVariant& variant, VariantsNodePtr child) {
  auto node = std::make_shared<Node>();
  node->variant = variant;
  node->child = std::move(child);
  return node;
}

}  // namespace

Result<VariantsNodePtr> BuilderCallbackInvoker::Invoke(const VariantsCallback& callback) const {
  return Run(callback, base_);
}

Result<VariantsNodePtr> BuilderCallbackInvoker::InvokeChain(const ChainCallback& callback) const {
  return Run(callback, base_);
}

Result<VariantsNodePtr> BuilderCallbackInvoker::InvokeModes(const ModesCallback& callback) const {
  return Run(callback, base_);
}

ColumnBuilder::ColumnBuilder(DataColumnPtr base, std::shared_ptr<ColumnVariantsProcessor> processor)
    : state_{.base = std::move(base), .processor = std::move(processor)} {}

void ColumnBuilder::Build() const {
  state_.processor->Process(state_.has_modes ? BuildModes() : BuildChain());
}

ColumnVariant ColumnBuilder::MakeVariant(ColumnVariantIdentifier id, ColumnValues values) const {
  if (id.label.empty()) id.label = id.name;
  return {std::move(id), MakeDataColumn(state_.base->configuration, std::move(values))};
}

Result<VariantsNodePtr> ColumnBuilder::BuildChain() const {
  VariantsNodePtr tree = NoVariants();
  if (const std::optional<ToggledModes>& toggled = state_.toggled_modes) {
    auto node = std::make_shared<ModesToggleNode>();
    node->label = toggled->label;
    const BuilderCallbackInvoker invoker(state_.base);
    TP_ASSIGN_OR_RETURN(node->child, invoker.InvokeModes(toggled->add_modes));
    if (node->child == NoVariants()) {
      return Fail(ErrorCode::kPlugin, "the toggle \"", toggled->label, "\" has no modes");
    }
    tree = std::move(node);
  }
  for (size_t i = state_.toggles.size(); i-- > 0;) {
    tree = MakeVariantNode<ToggleNode>(state_.toggles[i].variant, tree);
  }
  return tree;
}

Result<VariantsNodePtr> ColumnBuilder::BuildModes() const {
  if (state_.modes.empty()) return Fail(ErrorCode::kPlugin, "a set of modes has no modes");
  auto node = std::make_shared<ModesNode>();
  const BuilderCallbackInvoker invoker(state_.base);
  for (const Mode& mode : state_.modes) {
    TP_ASSIGN_OR_RETURN(VariantsNodePtr child, invoker.InvokeChain(mode.add_chain));
    node->modes.push_back(MakeVariantNode<ModeNode>(mode.variant, std::move(child)));
  }
  if (const std::optional<std::string>& wanted = state_.default_mode) {
    const auto found = std::ranges::find_if(
        state_.modes, [&](const Mode& mode) { return mode.variant.identifier.Matches(*wanted); });
    if (found == state_.modes.end()) {
      return Fail(ErrorCode::kPlugin, "the default mode `", *wanted, "` is not one of the modes");
    }
    node->default_index = static_cast<size_t>(found - state_.modes.begin());
  }
  return node;
}

ModesBuilder::ModesBuilder(DataColumnPtr base, std::shared_ptr<ColumnVariantsProcessor> processor)
    : ColumnBuilder(std::move(base), std::move(processor)) {
  state_.has_modes = true;
}

ModesBuilder ModesBuilder::WithMode(ColumnVariantIdentifier id, ColumnValues values,
                                    ChainCallback add_chain) const {
  ModesBuilder next = *this;
  next.state_.modes.push_back(
      {MakeVariant(std::move(id), std::move(values)), std::move(add_chain)});
  return next;
}

ModesBuilder ModesBuilder::WithHierarchicalMode(ColumnVariantIdentifier id,
                                                HierarchicalProjectionPtr paths,
                                                ChainCallback add_chain) const {
  return WithMode(std::move(id), ProjectionPtr(std::move(paths)), std::move(add_chain));
}

ColumnBuilder ModesBuilder::WithDefaultMode(std::string name_or_guid) const {
  ColumnBuilder next = *this;
  next.state_.default_mode = std::move(name_or_guid);
  return next;
}

ColumnBuilder ModesBuilder::WithDefaultMode(Guid guid) const {
  return WithDefaultMode(guid.ToString());
}

ChainBuilder ChainBuilder::WithToggle(ColumnVariantIdentifier id, ColumnValues values) const {
  ChainBuilder next = *this;
  next.state_.toggles.push_back({MakeVariant(std::move(id), std::move(values))});
  return next;
}

ChainBuilder ChainBuilder::WithHierarchicalToggle(ColumnVariantIdentifier id,
                                                  HierarchicalProjectionPtr paths) const {
  return WithToggle(std::move(id), ProjectionPtr(std::move(paths)));
}

ColumnBuilder ChainBuilder::WithToggledModes(std::string label, ModesCallback add_modes) const {
  ColumnBuilder next = *this;
  next.state_.toggled_modes = {std::move(label), std::move(add_modes)};
  return next;
}

ModesBuilder RootColumnBuilder::WithModes(ColumnVariantIdentifier base_id,
                                          ChainCallback add_chain) const {
  return ModesBuilder(state_.base, state_.processor)
      .WithMode(std::move(base_id), state_.base->values, std::move(add_chain));
}

}  // namespace tracepivot
