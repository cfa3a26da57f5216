// The builders with which a plugin gives a column its variants. They are immutable values: each
// method returns a new builder, only Build() has an effect, and the last Build() wins.
//
// The types carry the grammar:
//
//   root  = modes | chain
//   chain = WithToggle... [WithToggledModes(modes)]
//   modes = WithMode(chain)... [WithDefaultMode]

#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/base/result.h"
#include "core/table/variants_tree.h"

namespace tracepivot {

// Receives the tree that Build() made, or the reason why there is none.
class ColumnVariantsProcessor {
 public:
  virtual ~ColumnVariantsProcessor() = default;
  virtual void Process(Result<VariantsNodePtr> tree) = 0;
};

class ChainBuilder;
class ModesBuilder;
class RootColumnBuilder;

using ChainCallback = std::function<void(const ChainBuilder&)>;
using ModesCallback = std::function<void(const ModesBuilder&)>;
using VariantsCallback = std::function<void(const RootColumnBuilder&)>;

// What is left when nothing more may be added.
class [[nodiscard]] ColumnBuilder {
 public:
  ColumnBuilder(DataColumnPtr base, std::shared_ptr<ColumnVariantsProcessor> processor);

  void Build() const;

 protected:
  struct Toggle {
    ColumnVariant variant;
  };
  struct ToggledModes {
    std::string label;
    ModesCallback add_modes;
  };
  struct Mode {
    ColumnVariant variant;
    ChainCallback add_chain;
  };

  // Everything said so far. A builder has either modes, or toggles and toggled modes.
  struct State {
    DataColumnPtr base;
    std::shared_ptr<ColumnVariantsProcessor> processor;
    std::vector<Toggle> toggles;
    std::optional<ToggledModes> toggled_modes;
    bool has_modes = false;
    std::vector<Mode> modes;
    std::optional<std::string> default_mode;
  };

  [[nodiscard]] ColumnVariant MakeVariant(ColumnVariantIdentifier id, ColumnValues values) const;

  State state_;

 private:
  friend class ChainBuilder;
  friend class ModesBuilder;
  friend class RootColumnBuilder;

  [[nodiscard]] Result<VariantsNodePtr> BuildChain() const;
  [[nodiscard]] Result<VariantsNodePtr> BuildModes() const;
};

class [[nodiscard]] ModesBuilder : public ColumnBuilder {
 public:
  ModesBuilder(DataColumnPtr base, std::shared_ptr<ColumnVariantsProcessor> processor);

  // `add_chain` may put toggles beneath the mode. It too must call Build().
  ModesBuilder WithMode(ColumnVariantIdentifier id, ColumnValues values,
                        ChainCallback add_chain = nullptr) const;
  ModesBuilder WithHierarchicalMode(ColumnVariantIdentifier id, HierarchicalProjectionPtr paths,
                                    ChainCallback add_chain = nullptr) const;

  // Without it, the first mode is the default.
  ColumnBuilder WithDefaultMode(std::string name_or_guid) const;
  ColumnBuilder WithDefaultMode(Guid guid) const;
};

class [[nodiscard]] ChainBuilder : public ColumnBuilder {
 public:
  using ColumnBuilder::ColumnBuilder;

  // Each toggle goes beneath the one before it.
  ChainBuilder WithToggle(ColumnVariantIdentifier id, ColumnValues values) const;
  ChainBuilder WithHierarchicalToggle(ColumnVariantIdentifier id,
                                      HierarchicalProjectionPtr paths) const;

  // Ends the chain with a toggle that opens the modes which `add_modes` builds.
  ColumnBuilder WithToggledModes(std::string label, ModesCallback add_modes) const;
};

class [[nodiscard]] RootColumnBuilder : public ChainBuilder {
 public:
  using ChainBuilder::ChainBuilder;

  // Starts a set of modes whose first is the column's own values.
  ModesBuilder WithModes(ColumnVariantIdentifier base_id, ChainCallback add_chain = nullptr) const;
};

// Runs a plugin's callback on a fresh builder, and returns the tree that it built last: a NullNode
// if it built none.
class BuilderCallbackInvoker {
 public:
  explicit BuilderCallbackInvoker(DataColumnPtr base) : base_(std::move(base)) {}

  [[nodiscard]] Result<VariantsNodePtr> Invoke(const VariantsCallback& callback) const;
  [[nodiscard]] Result<VariantsNodePtr> InvokeChain(const ChainCallback& callback) const;
  [[nodiscard]] Result<VariantsNodePtr> InvokeModes(const ModesCallback& callback) const;

 private:
  DataColumnPtr base_;
};

}  // namespace tracepivot
