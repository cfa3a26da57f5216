// Random formulas that are well typed. `depth` bounds how far they nest.

#pragma once

#include "tests/properties/columns.h"
#include "tests/properties/random.h"

namespace tracepivot::reference {

// What a formula may be made of.
struct Ingredients {
  bool of_rows = false;    // A filter, a key or an aggregate's argument.
  bool aggregates = true;  // Calls such as sum(), as well as names.
  bool baseline = false;
};
inline constexpr Ingredients kOfRows{.of_rows = true};

class RandomFormulas {
 public:
  RandomFormulas(Random& random, const Columns& columns) : random_(random), columns_(columns) {}

  Formula Number(Ingredients use, int depth);
  Formula ExactNumber(Ingredients use, int depth);
  Formula Condition(Ingredients use, int depth);
  Formula TextValue(Ingredients use, int depth);
  // Of any type, for a group.
  Formula Anything(Ingredients use, int depth);
  std::string Frame();

  // Formulas for groups may use it from now on.
  void AddName(Formula named) { names_.push_back(std::move(named)); }

 private:
  Formula Of(const std::vector<ModelColumn>& columns, Ingredients use);
  Formula NumberLiteral();
  Formula NumberLeaf(Ingredients use, int depth);
  Formula NumberFunction(Ingredients use, int depth);
  Formula AggregateCall(int depth);
  Formula ScopeCall(Ingredients use, int depth);
  Formula TextTest(Ingredients use, int depth);
  Formula StackTest();

  Random& random_;
  const Columns& columns_;
  std::vector<Formula> names_;
};

}  // namespace tracepivot::reference
