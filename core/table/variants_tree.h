// How a column's variants relate: a tree of toggles and modes, which drivers walk with a visitor.

#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/guid.h"
#include "core/table/data_column.h"

namespace tracepivot {

struct ColumnVariantIdentifier {
  std::string name;  // Formulas and views use it: `process@pid`.
  std::string label;
  std::string description;
  std::string header;  // If set, it replaces the column's label while the variant is active.
  Guid guid = Guid::FromName(name);

  [[nodiscard]] bool Matches(std::string_view name_or_guid) const;
};

struct ColumnVariant {
  ColumnVariantIdentifier identifier;
  DataColumnPtr column;
};

class VariantsVisitor;

class VariantsNode {
 public:
  virtual ~VariantsNode() = default;
  // Visits this node only. The visitor decides whether to go on to its children.
  virtual void Accept(VariantsVisitor& visitor) const = 0;
};

using VariantsNodePtr = std::shared_ptr<const VariantsNode>;

// Ends a branch.
struct NullNode final : VariantsNode {
  void Accept(VariantsVisitor& visitor) const override;
};

// When it is on, `variant` replaces the values above it, and `child` is offered.
struct ToggleNode final : VariantsNode {
  void Accept(VariantsVisitor& visitor) const override;

  ColumnVariant variant;
  VariantsNodePtr child;
};

// A toggle with no values of its own. When it is on, one of the modes in `child` is active.
struct ModesToggleNode final : VariantsNode {
  void Accept(VariantsVisitor& visitor) const override;

  std::string label;
  VariantsNodePtr child;
};

// A choice of exactly one ModeNode.
struct ModesNode final : VariantsNode {
  void Accept(VariantsVisitor& visitor) const override;

  std::vector<VariantsNodePtr> modes;
  size_t default_index = 0;
};

struct ModeNode final : VariantsNode {
  void Accept(VariantsVisitor& visitor) const override;

  ColumnVariant variant;
  VariantsNodePtr child;
};

class VariantsVisitor {
 public:
  virtual ~VariantsVisitor() = default;
  virtual void VisitNull(const NullNode& node) = 0;
  virtual void VisitToggle(const ToggleNode& node) = 0;
  virtual void VisitModesToggle(const ModesToggleNode& node) = 0;
  virtual void VisitModes(const ModesNode& node) = 0;
  virtual void VisitMode(const ModeNode& node) = 0;
};

VariantsNodePtr NoVariants();

// Every variant of a tree, parents first, without how they relate.
std::vector<ColumnVariant> FlattenVariants(const VariantsNode& root);

std::optional<ColumnVariant> FindVariant(const VariantsNode& root, std::string_view name_or_guid);

// What is active before the user chooses: the default of a root set of modes. Else it is the base.
std::optional<ColumnVariant> DefaultVariant(const VariantsNode& root);

}  // namespace tracepivot
