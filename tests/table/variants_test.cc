#include <gtest/gtest.h>

#include "core/table/path_projections.h"
#include "core/table/projections.h"
#include "core/table/table_builder.h"
#include "tests/table/read_texts.h"

namespace tracepivot::test {
namespace {

using Root = const RootColumnBuilder&;

// Prints a tree as "modes(a > toggle b, *c)", where * marks the default.
class TreePrinter final : public VariantsVisitor {
 public:
  void VisitNull(const NullNode& /*node*/) override { text += "."; }
  void VisitToggle(const ToggleNode& node) override {
    Print("toggle " + node.variant.identifier.name, *node.child);
  }
  void VisitModesToggle(const ModesToggleNode& node) override {
    Print("toggled '" + node.label + "'", *node.child);
  }
  void VisitModes(const ModesNode& node) override {
    for (size_t i = 0; i < node.modes.size(); ++i) {
      text += Concat(i == 0 ? "modes(" : ", ", i == node.default_index ? "*" : "");
      node.modes[i]->Accept(*this);
    }
    text += ")";
  }
  void VisitMode(const ModeNode& node) override {
    Print(node.variant.identifier.name, *node.child);
  }

  std::string text;

 private:
  void Print(const std::string& title, const VariantsNode& child) {
    text += title + (&child == NoVariants().get() ? "" : " > ");
    child.Accept(*this);
  }
};

ProjectionPtr Times(int factor) {
  return FromRow([factor](RowId row) { return (int64_t{row} + 1) * factor; });
}

HierarchicalProjectionPtr SomePaths() {
  return SplitIntoPaths(Lookup(Times(1), [](int64_t key) { return Concat("a/", key); }), "/");
}

class VariantsTest : public testing::Test {
 protected:
  std::string Add(const VariantsCallback& add_variants) {
    const ColumnConfiguration configuration{"column", "Column", Aggregation::kMax, "Described."};
    const AddedColumn added = table_.AddColumnWithVariants(configuration, Times(1), add_variants);
    return added.error ? added.error->message : Shape();
  }

  std::string Shape(std::string_view column = "column") const {
    TreePrinter printer;
    table_.registrar().TreeOf(column)->Accept(printer);
    return printer.text;
  }

  VariantsNodePtr tree() const { return table_.registrar().TreeOf("column"); }
  DataColumnPtr Variant(std::string_view name) const {
    return FindVariant(*tree(), name).value().column;
  }
  std::string Values(std::string_view name) const {
    return ReadTexts(Variant(name)->values.projection, 2);
  }

  void ExpectRefusal(std::string_view reason, const VariantsCallback& add_variants) {
    EXPECT_EQ(Add(add_variants), Concat("The column `column` cannot be added: ", reason));
    EXPECT_EQ(table_.errors().size(), 1U);
    EXPECT_TRUE(table_.table().columns().empty());
    EXPECT_EQ(table_.FindColumn("column"), nullptr);
    EXPECT_EQ(Shape(), ".");
    EXPECT_EQ(Add([](Root root) { root.WithToggle({"a"}, Times(2)).Build(); }), "toggle a.");
  }

  TableBuilder table_{{"test"}, 2};
};

void AddToggleX(const ChainBuilder& chain) { chain.WithToggle({"x"}, Times(7)).Build(); }

void AddModesPAndQ(const ModesBuilder& modes) {
  modes.WithMode({"p"}, Times(8)).WithMode({"q"}, Times(9)).Build();
}

TEST_F(VariantsTest, APlainColumnHasTheNullTree) {
  table_.AddColumn({"column"}, Times(1));
  EXPECT_EQ(Shape(), ".");
  EXPECT_TRUE(FlattenVariants(*tree()).empty());
  EXPECT_FALSE(DefaultVariant(*tree()));
}

TEST_F(VariantsTest, AnEmptyBuildGivesTheNullTree) {
  EXPECT_EQ(Add([](Root root) { root.Build(); }), ".");
}

TEST_F(VariantsTest, TogglesNestInOrder) {
  EXPECT_EQ(
      Add([](Root root) { root.WithToggle({"a"}, Times(2)).WithToggle({"b"}, Times(3)).Build(); }),
      "toggle a > toggle b.");
  EXPECT_EQ(Values("a"), "2 4");
  EXPECT_EQ(Values("b"), "3 6");
  EXPECT_FALSE(DefaultVariant(*tree()));
}

TEST_F(VariantsTest, TheBaseIsTheFirstModeAndTheDefault) {
  EXPECT_EQ(Add([](Root root) { root.WithModes({"a"}).WithMode({"b"}, Times(2)).Build(); }),
            "modes(*a., b.)");
  EXPECT_EQ(Values("a"), "1 2");
  EXPECT_EQ(Values("b"), "2 4");
  EXPECT_EQ(DefaultVariant(*tree())->identifier.name, "a");
}

TEST_F(VariantsTest, ToggledModesMayStandAlone) {
  EXPECT_EQ(Add([](Root root) { root.WithToggledModes("As", AddModesPAndQ).Build(); }),
            "toggled 'As' > modes(*p., q.)");
  EXPECT_EQ(Values("p"), "8 16");
  EXPECT_FALSE(DefaultVariant(*tree()));
}

TEST_F(VariantsTest, ToggledModesEndAChain) {
  EXPECT_EQ(Add([](Root root) {
              root.WithToggle({"a"}, Times(2)).WithToggledModes("As", AddModesPAndQ).Build();
            }),
            "toggle a > toggled 'As' > modes(*p., q.)");
}

TEST_F(VariantsTest, CallbacksNestAndFlattenParentsFirst) {
  const auto add_inner_modes = [](const ModesBuilder& modes) {
    modes.WithMode({"c"}, Times(3), AddToggleX)
        .WithMode({"d"}, Times(4))
        .WithDefaultMode("d")
        .Build();
  };
  const auto add_chain = [&](const ChainBuilder& chain) {
    chain.WithToggle({"b"}, Times(2)).WithToggledModes("As", add_inner_modes).Build();
  };
  EXPECT_EQ(
      Add([&](Root root) { root.WithModes({"a"}, add_chain).WithMode({"e"}, Times(5)).Build(); }),
      "modes(*a > toggle b > toggled 'As' > modes(c > toggle x., *d.), e.)");
  std::string names;
  for (const ColumnVariant& variant : FlattenVariants(*tree())) names += variant.identifier.name;
  EXPECT_EQ(names, "abcxde");
  EXPECT_EQ(Values("x"), "7 14");
  EXPECT_EQ(DefaultVariant(*tree())->identifier.name, "a");
}

TEST_F(VariantsTest, ADefaultModeLeavesTheBaseAlone) {
  EXPECT_EQ(Add([](Root root) {
              root.WithModes({"a"}).WithMode({"b"}, Times(2)).WithDefaultMode("b").Build();
            }),
            "modes(a., *b.)");
  EXPECT_EQ(DefaultVariant(*tree())->identifier.name, "b");
  EXPECT_EQ(ReadTexts(table_.FindColumn("column")->values.projection, 2), "1 2");
}

TEST_F(VariantsTest, LookUpsTakeANameOrAGuid) {
  static constexpr Guid kOwn{1, 2};
  EXPECT_EQ(Add([](Root root) {
              root.WithModes({"a"})
                  .WithMode({.name = "b", .guid = kOwn}, Times(2))
                  .WithDefaultMode(kOwn)
                  .Build();
            }),
            "modes(a., *b.)");
  EXPECT_EQ(Variant(Guid::FromName("a").ToString()), Variant("a"));
  EXPECT_EQ(Variant(kOwn.ToString()), Variant("b"));
  EXPECT_FALSE(FindVariant(*tree(), Guid::FromName("b").ToString()));
  EXPECT_FALSE(FindVariant(*tree(), "c"));
}

TEST_F(VariantsTest, AVariantHasItsOwnTypeAndItsBasesConfiguration) {
  Add([](Root root) {
    root.WithToggle({"text"}, Lookup(Times(1), [](int64_t key) { return Concat("n", key); }))
        .WithToggle({"share"}, Formula("column / total(column)", kPercentType))
        .Build();
  });
  EXPECT_EQ(Variant("text")->values.projection->type(), kTextType);
  EXPECT_EQ(Values("text"), "n1 n2");
  EXPECT_EQ(Variant("share")->values.composition->formula, "column / total(column)");
  EXPECT_EQ(Variant("text")->configuration, table_.FindColumn("column")->configuration);
  EXPECT_EQ(FindVariant(*tree(), "text")->identifier.label, "text");
  EXPECT_EQ(LegalAggregation(Aggregation::kSum, kTextType), Aggregation::kUnique);
  EXPECT_EQ(LegalAggregation(Aggregation::kSum, kDateTimeType), Aggregation::kMin);
}

TEST_F(VariantsTest, NothingCountsWithoutBuild) {
  EXPECT_EQ(Add([](Root root) { std::ignore = root.WithToggle({"a"}, Times(2)); }), ".");
}

TEST_F(VariantsTest, ADiscardedBranchHasNoEffect) {
  const auto forget = [](const ChainBuilder& chain) {
    std::ignore = chain.WithToggle({"x"}, Times(2));
  };
  EXPECT_EQ(Add([&](Root root) {
              std::ignore = root.WithToggle({"a"}, Times(2));
              const ModesBuilder modes = root.WithModes({"a"}, forget);
              std::ignore = modes.WithMode({"a"}, Times(3)).WithDefaultMode("unknown");
              modes.WithMode({"b"}, Times(4)).Build();
            }),
            "modes(*a., b.)");
}

TEST_F(VariantsTest, TheLastBuildWinsAtEachLevelEvenOverAnError) {
  const auto build_twice = [](const ChainBuilder& chain) {
    chain.WithToggle({"first"}, Times(2)).Build();
    AddToggleX(chain);
  };
  EXPECT_EQ(Add([&](Root root) {
              root.WithToggle({"b"}, Times(2)).Build();
              root.WithModes({"a"}).WithDefaultMode("unknown").Build();
              root.WithModes({"a"}, build_twice).Build();
            }),
            "modes(*a > toggle x.)");
}

TEST_F(VariantsTest, AHierarchicalToggleGoesAfterOtherToggles) {
  EXPECT_EQ(Add([](Root root) {
              root.WithToggle({"a"}, Times(2))
                  .WithToggle({"b"}, Times(3))
                  .WithHierarchicalToggle({"tree"}, SomePaths())
                  .WithToggle({"c"}, Times(4))
                  .Build();
            }),
            "toggle a > toggle b > toggle tree > toggle c.");
  EXPECT_EQ(Variant("tree")->values.projection->type(), kPathType);
  EXPECT_EQ(Values("tree"), "a;1 a;2");
}

TEST_F(VariantsTest, AHierarchicalColumnTakesModesOfBothKinds) {
  table_.AddHierarchicalColumnWithVariants({"column"}, SomePaths(), [](Root root) {
    root.WithModes({"down"})
        .WithHierarchicalMode({"up"}, InOrder(SomePaths(), PathOrder::kInverted), AddToggleX)
        .WithMode({"flat"}, Times(2))
        .Build();
  });
  EXPECT_EQ(Shape(), "modes(*down., up > toggle x., flat.)");
  EXPECT_EQ(Values("down"), "a;1 a;2");
  EXPECT_EQ(Values("up"), "1;a 2;a");
}

TEST_F(VariantsTest, ColumnsMayShareIdentifiers) {
  table_.AddColumnWithVariants({"other"}, Times(1), AddToggleX);
  EXPECT_EQ(Add(AddToggleX), "toggle x.");
  EXPECT_EQ(Shape("other"), "toggle x.");
}

TEST_F(VariantsTest, RefusesANameTwiceOnDifferentLevels) {
  ExpectRefusal("the variant `x` is a duplicate", [](Root root) {
    root.WithModes({"a"}, AddToggleX).WithMode({.name = "x", .guid = {1, 2}}, Times(2)).Build();
  });
}

TEST_F(VariantsTest, RefusesAGuidTwice) {
  ExpectRefusal("the variant `b` is a duplicate", [](Root root) {
    root.WithModes({"a"}).WithMode({.name = "b", .guid = Guid::FromName("a")}, Times(2)).Build();
  });
}

TEST_F(VariantsTest, RefusesAnEmptySetOfModes) {
  ExpectRefusal("a set of modes has no modes", [](Root root) {
    root.WithToggledModes("As", [](const ModesBuilder& modes) { modes.Build(); }).Build();
  });
}

TEST_F(VariantsTest, RefusesToggledModesThatWereNeverBuilt) {
  ExpectRefusal("the toggle \"As\" has no modes", [](Root root) {
    const auto add_chain = [](const ChainBuilder& chain) {
      chain.WithToggledModes("As", nullptr).Build();
    };
    root.WithModes({"a"}, add_chain).Build();
  });
}

TEST_F(VariantsTest, RefusesADefaultThatIsNotInItsSet) {
  ExpectRefusal("the default mode `x` is not one of the modes",
                [](Root root) { root.WithModes({"a"}, AddToggleX).WithDefaultMode("x").Build(); });
}

TEST_F(VariantsTest, RefusesAVariantWithoutAName) {
  ExpectRefusal("a variant has no name", [](Root root) { root.WithToggle({}, Times(2)).Build(); });
}

TEST_F(VariantsTest, RefusesAVariantWithoutValues) {
  ExpectRefusal("it has no values",
                [](Root root) { root.WithToggle({"a"}, ProjectionPtr()).Build(); });
}

TEST_F(VariantsTest, ADuplicateColumnLeavesTheFirstAsItWas) {
  table_.AddColumn({"column"}, Times(5));
  EXPECT_EQ(Add(AddToggleX), "The column `column` cannot be added: its name is a duplicate");
  EXPECT_EQ(Shape(), ".");
  EXPECT_EQ(table_.table().columns().size(), 1U);
  EXPECT_EQ(ReadTexts(table_.FindColumn("column")->values.projection, 2), "5 10");
}

}  // namespace
}  // namespace tracepivot::test
