// The builders of core/table/column_builders.h, with the same grammar in their TypeScript types.

#include "wasm/builder_bindings.h"

#include "wasm/from_js.h"

namespace tracepivot::wasm {
namespace {

using Name = Js<"Wire.VariantName">;
using AddChain = Js<"((builder: ChainBuilder) => void) | undefined">;

ColumnVariantIdentifier IdentifierFromJs(const val& name) {
  ColumnVariantIdentifier identifier{TextOf(name, "name"), TextOf(name, "label"),
                                     TextOf(name, "description"), TextOf(name, "header")};
  identifier.guid = Guid::Parse(TextOf(name, "guid")).value_or(identifier.guid);
  return identifier;
}

ChainBuilder WithToggle(const ChainBuilder& self, const Name& name, const ColumnValues& values) {
  return self.WithToggle(IdentifierFromJs(name), values);
}

ColumnBuilder WithToggledModes(const ChainBuilder& self, const std::string& label,
                               const Js<"(builder: ModesBuilder) => void">& add_modes) {
  return self.WithToggledModes(label, CallbackFromJs<ModesBuilder>(add_modes));
}

ModesBuilder WithModes(const RootColumnBuilder& self, const Name& name, const AddChain& add_chain) {
  return self.WithModes(IdentifierFromJs(name), CallbackFromJs<ChainBuilder>(add_chain));
}

ModesBuilder WithMode(const ModesBuilder& self, const Name& name, const ColumnValues& values,
                      const AddChain& add_chain) {
  return self.WithMode(IdentifierFromJs(name), values, CallbackFromJs<ChainBuilder>(add_chain));
}

ColumnBuilder WithDefaultMode(const ModesBuilder& self, const std::string& name_or_guid) {
  return self.WithDefaultMode(name_or_guid);
}

}  // namespace

EMSCRIPTEN_BINDINGS(builders) {
  using emscripten::base;
  using emscripten::class_;
  class_<ColumnValues>("ColumnValues");  // NOLINT(bugprone-unused-raii)
  class_<ColumnBuilder>("ColumnBuilder").function("build", &ColumnBuilder::Build);
  class_<ChainBuilder, base<ColumnBuilder>>("ChainBuilder")
      .function("withToggle(name, values)", &WithToggle)
      .function("withToggledModes(label, addModes)", &WithToggledModes);
  class_<RootColumnBuilder, base<ChainBuilder>>("RootColumnBuilder")
      .function("withModes(baseName, addChain)", &WithModes);
  class_<ModesBuilder, base<ColumnBuilder>>("ModesBuilder")
      .function("withMode(name, values, addChain)", &WithMode)
      .function("withDefaultMode(nameOrGuid)", &WithDefaultMode);
}

}  // namespace tracepivot::wasm
