#include "core/query/formula/text_kernels.h"

#include <algorithm>

#include "core/base/numbers.h"
#include "core/base/strings.h"
#include "core/base/utf8.h"
#include "core/query/formula/lookup.h"
#include "core/query/formula/regex.h"
#include "core/table/path_projections.h"

namespace tracepivot {
namespace {

using Values = std::span<const Number>;

std::string_view TextOf(const Expr& expr, Values values, size_t arg) {
  return (*expr.args[arg]->meaning.dictionary)[values[arg].cell().code()];
}

std::optional<std::string_view> Split(std::string_view text, std::string_view separator,
                                      double number) {
  std::vector<std::string_view> parts;
  for (size_t at = text.find(separator); !separator.empty() && at != std::string_view::npos;
       at = text.find(separator)) {
    parts.push_back(text.substr(0, at));
    text.remove_prefix(at + separator.size());
  }
  parts.push_back(text);
  const auto count = static_cast<double>(parts.size());
  const double index = number < 0 ? count + number : number - 1;
  if (index < 0 || index >= count) return std::nullopt;
  return parts[static_cast<size_t>(index)];
}

// `%` is any run of characters, `_` is one character, and a backslash takes either literally.
bool MatchesPattern(std::string_view text, std::string_view pattern) {
  // After a mismatch, only the latest `%` needs to take one more character.
  std::optional<std::string_view> pattern_after_wildcard;
  std::string_view text_at_wildcard;
  while (!text.empty()) {
    if (pattern.starts_with('%')) {
      pattern.remove_prefix(1);
      pattern_after_wildcard = pattern;
      text_at_wildcard = text;
      continue;
    }
    const bool escaped = pattern.starts_with("\\%") || pattern.starts_with("\\_");
    if (escaped) pattern.remove_prefix(1);
    const char32_t found = TakeCodePoint(text);
    if (!pattern.empty()) {
      const char32_t wanted = TakeCodePoint(pattern);
      if (wanted == found || (wanted == '_' && !escaped)) continue;
    }
    if (!pattern_after_wildcard) return false;
    TakeCodePoint(text_at_wildcard);
    text = text_at_wildcard;
    pattern = *pattern_after_wildcard;
  }
  return pattern.find_first_not_of('%') == std::string_view::npos;
}

bool Matches(const Expr& expr, std::string_view text, std::string_view wanted) {
  if (expr.op == Op::kStartsWith) return text.starts_with(wanted);
  if (expr.op == Op::kMatches) return expr.regex->Matches(text);
  if (expr.op == Op::kContains) return Lower(text).contains(Lower(wanted));
  TP_CHECK(expr.op == Op::kLike || expr.op == Op::kWithout);
  return MatchesPattern(Lower(text), Lower(wanted));
}

// without_frame(stack, 'f', stack@short) also means `f<int>`, whose short name is `f`.
bool TakesShorterNames(const Expr& expr) {
  return expr.op >= Op::kWithoutFrame && expr.args.size() == 3;
}

// Whether the last frame of a path is the one that a call names. `memo` is for this tree alone.
bool EndsInFrame(const Expr& expr, const PathTree& tree, PathId path, CellMemo& memo) {
  const std::string_view frame = tree.labels()[tree.label(path)];
  const std::string& wanted = expr.args[1]->text;
  if (frame == wanted || !TakesShorterNames(expr)) return frame == wanted;
  Cell label = Cell::Integer(tree.label(path));
  memo.Map({&label, 1}, [&](Cell) {
    return Cell::Boolean(AsLabelOf(*expr.args[2]->projection, frame) == wanted);
  });
  return label.is_true();
}

// The function's result for the path `node`, from its result for the parent path, `above`.
Cell ExtendPath(const Expr& expr, Cell above, PathId node, std::string_view wanted) {
  const PathTree& tree = *expr.args[0]->meaning.hierarchy.tree;
  const std::string_view frame = tree.labels()[tree.label(node)];
  const auto with_frame = [&] {
    const PathId parent = above.is_null() ? PathTree::kRoot : above.code();
    return Cell::Integer(expr.memory->paths.Child(parent, expr.memory->texts.Intern(frame)));
  };
  const auto frame_matches = [&] {
    Cell label = Cell::Integer(tree.label(node));
    expr.memory->memos[1].Map({&label, 1},
                              [&](Cell) { return Cell::Boolean(Matches(expr, frame, wanted)); });
    return label.is_true();
  };
  if (expr.op == Op::kCallers) return frame == wanted ? Cell::Integer(node) : above;
  if (expr.op == Op::kCallees) return above.is_null() && frame != wanted ? above : with_frame();
  if (expr.op == Op::kWithout) return frame_matches() ? above : with_frame();
  CellMemo& memo = expr.memory->memos[1];
  if (expr.op == Op::kWithoutFrame)
    return EndsInFrame(expr, tree, node, memo) ? above : with_frame();
  if (expr.op == Op::kWithoutCallees) {
    const bool has_ended =
        !above.is_null() && EndsInFrame(expr, expr.memory->paths, above.code(), memo);
    return has_ended ? above : with_frame();
  }
  return Cell::Boolean(above.is_true() || frame_matches());
}

// Goes through the nodes in order, parents first, so deep paths cost no more than shallow ones.
Cell FoldPath(const Expr& expr, PathId path, std::string_view wanted) {
  const PathTree& tree = *expr.args[0]->meaning.hierarchy.tree;
  std::vector<Cell>& known = expr.memory->by_path_node;
  if (known.empty()) known.emplace_back();
  for (auto node = static_cast<PathId>(known.size()); node <= path; ++node) {
    known.push_back(ExtendPath(expr, known[tree.parent(node)], node, wanted));
  }
  return known[path];
}

bool PathStartsWith(const Expr& expr, Values values) {
  const auto [tree, order] = expr.args[0]->meaning.hierarchy;
  const PathId path = values[0].cell().code();
  const auto count = static_cast<uint32_t>(values.size() - 1);
  if (tree->depth(path) < count) return false;
  const bool inverted = order == PathOrder::kInverted;
  PathId node = inverted ? path : tree->Ancestor(path, count);
  for (uint32_t i = 0; i < count; ++i, node = tree->parent(node)) {
    const std::string_view wanted = TextOf(expr, values, inverted ? i + 1 : count - i);
    if (tree->labels()[tree->label(node)] != wanted) return false;
  }
  return true;
}

Cell ApplyToPath(const Expr& expr, Values values) {
  if (expr.op == Op::kStartsWith) return Cell::Boolean(PathStartsWith(expr, values));
  const PathId path = values[0].cell().code();
  const std::string_view wanted = TextOf(expr, values, 1);
  if (expr.args[1]->op == Op::kConstant) return FoldPath(expr, path, wanted);
  return Cell::Boolean(
      std::ranges::any_of(FramesOf(path, expr.args[0]->meaning.hierarchy),
                          [&](std::string_view frame) { return Matches(expr, frame, wanted); }));
}

Cell CompareTexts(uint8_t outcomes, std::string_view a, std::string_view b) {
  if (a == b) return Cell::Boolean((outcomes & kEqual) != 0);
  const bool less_counts = (outcomes & kLess) != 0;
  const bool greater_counts = (outcomes & kGreater) != 0;
  const bool use_less = less_counts == greater_counts || CompareNatural(a, b) < 0;
  return Cell::Boolean(use_less ? less_counts : greater_counts);
}

Cell Apply(const Expr& expr, Values values) {
  if (std::ranges::any_of(values, &Number::is_null)) return Cell::Null();
  const auto intern = [&](std::optional<std::string_view> text) {
    return text ? Cell::Integer(expr.memory->texts.Intern(*text)) : Cell::Null();
  };
  if (expr.op == Op::kToText) return intern(RawText(values[0], expr.args[0]->meaning));
  if (expr.op == Op::kLookUp) {
    return expr.lookup->Read(*expr.projection, values[0], expr.args[0]->meaning);
  }
  if (expr.args[0]->type() == kPathType) return ApplyToPath(expr, values);

  const std::string_view text = TextOf(expr, values, 0);
  switch (expr.op) {
    case Op::kToNumber:
      return Cell::Real(ParseReal(Trim(text)).value_or(__builtin_nan("")));
    case Op::kCompareText:
      return CompareTexts(expr.outcomes, text, TextOf(expr, values, 1));
    case Op::kLower:
      return intern(Lower(text));
    case Op::kReplace:
      return intern(ReplaceAll(text, TextOf(expr, values, 1), TextOf(expr, values, 2)));
    case Op::kSplit:
      return intern(Split(text, TextOf(expr, values, 1), __builtin_trunc(values[2].ToDouble())));
    case Op::kExtract:
      return intern(expr.regex->Extract(text));
    default:
      return Cell::Boolean(Matches(expr, text, TextOf(expr, values, 1)));
  }
}

}  // namespace

Vector EvaluateTextOp(const Expr& expr, const Domain& domain) {
  std::vector<Number> values;
  std::vector<size_t> varying;
  std::vector<Vector> inputs;
  // The variant with shorter names only says how to shorten one, so its rows are not read.
  const size_t read_count = TakesShorterNames(expr) ? 2 : expr.args.size();
  for (const ExprPtr& arg : std::span(expr.args).first(read_count)) {
    if (arg->op != Op::kConstant) {
      varying.push_back(values.size());
      inputs.push_back(Evaluate(arg, domain));
    }
    values.push_back(arg->number);
  }
  if (inputs.empty()) return {domain.size(), expr.type().is_real, Apply(expr, values)};

  Vector out = Vector::Unfilled(domain.size(), expr.type().is_real);
  if (inputs.size() == 1 && !inputs[0].has_wide()) {
    std::copy_n(inputs[0].data(), out.size(), out.data());
    expr.memory->memos[0].Map({out.data(), out.size()}, [&](Cell cell) {
      values[varying[0]] = {cell, inputs[0].is_real()};
      return Apply(expr, values);
    });
    return out;
  }
  for (size_t i = 0; i < out.size(); ++i) {
    for (size_t k = 0; k < inputs.size(); ++k) values[varying[k]] = inputs[k].Get(i);
    out[i] = Apply(expr, values);
  }
  return out;
}

}  // namespace tracepivot
