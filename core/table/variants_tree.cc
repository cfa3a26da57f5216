#include "core/table/variants_tree.h"

#include <utility>

namespace tracepivot {
namespace {

class Flattener final : public VariantsVisitor {
 public:
  void VisitNull(const NullNode& /*node*/) override {}
  void VisitToggle(const ToggleNode& node) override { Add(node.variant, *node.child); }
  void VisitModesToggle(const ModesToggleNode& node) override { node.child->Accept(*this); }
  void VisitModes(const ModesNode& node) override {
    for (const VariantsNodePtr& mode : node.modes) mode->Accept(*this);
  }
  void VisitMode(const ModeNode& node) override { Add(node.variant, *node.child); }

  std::vector<ColumnVariant> variants;

 private:
  void Add(const ColumnVariant& variant, const VariantsNode& child) {
    variants.push_back(variant);
    child.Accept(*this);
  }
};

class DefaultFinder final : public VariantsVisitor {
 public:
  void VisitNull(const NullNode& /*node*/) override {}
  void VisitToggle(const ToggleNode& /*node*/) override {}
  void VisitModesToggle(const ModesToggleNode& /*node*/) override {}
  void VisitModes(const ModesNode& node) override { node.modes[node.default_index]->Accept(*this); }
  void VisitMode(const ModeNode& node) override { found = node.variant; }

  std::optional<ColumnVariant> found;
};

}  // namespace

bool ColumnVariantIdentifier::Matches(std::string_view name_or_guid) const {
  return name == name_or_guid || Guid::Parse(name_or_guid) == guid;
}

void NullNode::Accept(VariantsVisitor& visitor) const { visitor.VisitNull(*this); }
void ToggleNode::Accept(VariantsVisitor& visitor) const { visitor.VisitToggle(*this); }
void ModesToggleNode::Accept(VariantsVisitor& visitor) const { visitor.VisitModesToggle(*this); }
void ModesNode::Accept(VariantsVisitor& visitor) const { visitor.VisitModes(*this); }
void ModeNode::Accept(VariantsVisitor& visitor) const { visitor.VisitMode(*this); }

VariantsNodePtr NoVariants() {
  static const VariantsNodePtr kNode = std::make_shared<NullNode>();
  return kNode;
}

std::vector<ColumnVariant> FlattenVariants(const VariantsNode& root) {
  Flattener flattener;
  root.Accept(flattener);
  return std::move(flattener.variants);
}

std::optional<ColumnVariant> FindVariant(const VariantsNode& root, std::string_view name_or_guid) {
  for (ColumnVariant& variant : FlattenVariants(root)) {
    if (variant.identifier.Matches(name_or_guid)) return std::move(variant);
  }
  return std::nullopt;
}

std::optional<ColumnVariant> DefaultVariant(const VariantsNode& root) {
  DefaultFinder finder;
  root.Accept(finder);
  return std::move(finder.found);
}

}  // namespace tracepivot
