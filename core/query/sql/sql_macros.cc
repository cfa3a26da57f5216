#include "core/query/sql/sql_macros.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/base/result.h"
#include "core/base/utf8.h"

namespace tracepivot {
namespace {

// A path is an array of frames, outermost first. An empty one stands for null. ClickHouse's least()
// and greatest() skip nulls, so they are used only where there can be none.
constexpr auto kMacros = std::to_array<std::pair<std::string_view, std::string_view>>({
    // Reading the export's maps. A trace in which a key has a wider type stops the query.
    {"entry", "(m, k) -> if(mapContains(m, k), m[k], NULL)"},
    {"typed",
     "(x, k, is_wider) -> if(throwIf(is_wider, concat(k, ' has another type in some "
     "traces. Give `tracepivot sql` one of those too.')), NULL, x)"},
    {"integer_at",
     "k -> $typed($entry(_integers, k), k, "
     "mapContains(_reals, k) OR mapContains(_texts, k))"},
    {"real_at",
     "k -> $typed(coalesce($entry(_reals, k), toFloat64($entry(_integers, k))), k, "
     "mapContains(_texts, k))"},
    {"flag_at",
     "k -> $typed($entry(_texts, k) = 'true', k, "
     "ifNull($text_at(k), 'true') NOT IN ('true', 'false'))"},
    {"text_at",
     "k -> coalesce($entry(_texts, k), toString($entry(_integers, k)), "
     "$real_text($entry(_reals, k)))"},
    {"path_at",
     "k -> if(mapContains(_texts, k), arrayMap(f -> decodeURLComponent(f), "
     "splitByChar(';', ifNull(_texts[k], ''))), [])"},
    {"of_event",
     "(x, k) -> if(throwIf(x IS NOT NULL AND NOT (mapContains(_integers, k) OR mapContains(_reals, "
     "k)), "
     "concat('Some traces have other events. Use \"', k, '\", or give `tracepivot sql` one of "
     "those too.')), NULL, x)"},
    {"check_variant",
     "(k, base, witness) -> throwIf($text_at(base) IS NOT NULL AND NOT mapContains(_texts, "
     "witness), concat('Some traces lack the variant ', k, '. Use ', base, ' itself.'))"},

    // Adding 0 turns -0 into 0, which would else be a group of its own.
    {"finite", "x -> ifNotFinite(x + 0, NULL)"},
    {"later", "(t, edge) -> if(t < edge, edge, t)"},
    {"earlier", "(t, edge) -> if(t > edge, edge, t)"},
    {"overlap", "(t, span, low, high) -> $later($earlier(t + span, high) - $later(t, low), 0)"},
    {"overlap_of_stretches",
     "(edges, low, high) -> arraySum((e, i) -> $later($earlier(assumeNotNull(e), high), low) * "
     "if(i % 2 = 0, 1, -1), edges, arrayEnumerate(edges))"},
    {"rounded_quotient", "(x, n) -> intDiv(x, n) + intDiv(x % n * 2, n)"},
    {"deviation", "(n, s, q) -> $finite(sqrt(toFloat64(q * n - s * s) / (n * (n - 1.0))))"},
    {"whole_percentile",
     "(v, p) -> if(empty(v), NULL, $value_between(v, "
     "toInt64(floor(p * (length(v) - 1) / 100)), p * (length(v) - 1)))"},
    {"value_between",
     "(v, i, place) -> v[i + 1] + "
     "toInt64(floor(toFloat64(v[i + 2] - v[i + 1]) * (place - i * 100) / 100 + 0.5))"},
    // Takes (lane, start, end) for each row. In a sweep, a start counts -1 and an end 1, so a
    // covered stretch runs from a start that makes the count -1 to an end that makes it 0.
    {"covered",
     "v -> if(empty(v), NULL, $swept(arraySort(arrayConcat("
     "arrayMap(r -> (r.1, assumeNotNull(r.2), -1), v), "
     "arrayMap(r -> (r.1, assumeNotNull(r.3), 1), v)))))"},
    {"swept",
     "v -> arraySum((e, n) -> if(n = least(e.3, 0), e.2 * e.3, 0), v, "
     "arrayCumSum(arrayMap(r -> r.3, v)))"},

    // These follow core/query/formula/number_kernels.cc.
    {"bucket_whole", "(x, w) -> x - (x % $positive(w) + w) % $positive(w)"},
    {"positive", "x -> if(x > 0, x, NULL)"},
    {"bucket_real", "(x, w) -> $finite($multiple($bucket_index(x / $positive(w)), w))"},
    {"bucket_index", "q -> if(abs(q - round(q)) <= abs(round(q)) * exp2(-51), round(q), floor(q))"},
    {"multiple", "(n, w) -> if(1 / w = round(1 / w), n / (1 / w), n * w)"},
    {"scale_of", "digits -> pow(10, $earlier($later(trunc(digits), 0), 300))"},
    {"round_whole", "(x, digits) -> $to_step(x, toInt128($earlier($scale_of(-digits), 1e38)))"},
    {"to_step", "(x, step) -> $rounded_quotient(x, step) * step"},
    {"round_real",
     "(x, digits) -> "
     "$finite(sign(x) * $round_size(abs(x), $scale_of(digits), $scale_of(-digits)))"},
    {"round_size",
     "(x, up, down) -> if(x * up / down >= exp2(52), x, "
     "$round_from(x, floor(x * up / down), up, down))"},
    {"round_from",
     "(x, n, up, down) -> "
     "(n + (x >= (n + 0.5) * down / up AND x != n * down / up)) * down / up"},

    {"real_text", R"(x -> if(x IS NULL, NULL, printf(concat('%.', toString(greatest(15, length()"
                  R"(replaceRegexpAll(replaceRegexpAll(toString(ifNull(x, 0)), 'e.*|[-.]', ''), )"
                  R"('^0+|0+$', '')))), 'g'), ifNull(x, 0))))"},
    {"to_number", R"(x -> $finite(toFloat64OrNull(extract(x, '^[[:space:]]*)"
                  R"(([-+]?(?:[0-9]+[.]?[0-9]*|[.][0-9]+)(?:[eE][-+]?[0-9]+)?)[[:space:]]*$'))))"},
    // Sorts as CompareNatural() does: "a9" has the key "a0" "000001" "9".
    {"natural_key",
     "x -> (arrayStringConcat(arrayMap(p -> if(match(p, '^[0-9]'), "
     "$digits_key(replaceRegexpOne(p, '^0+', '')), p), "
     "extractAll(lower(ifNull(x, '')), '[0-9]+|[^0-9]+'))), ifNull(x, ''))"},
    {"digits_key", "d -> concat('0', leftPad(toString(length(d)), 6, '0'), d)"},
    {"path_key", "frames -> arrayMap(f -> $natural_key(f), frames)"},
    {"text_order", "(a, b) -> (a != b) * if($natural_key(a) < $natural_key(b), -1, 1)"},
    {"contains_text", "(x, part) -> position($lower_case(x), $lower_case(part)) > 0"},
    // In our patterns, a backslash is itself unless % or _ follows.
    {"is_like", R"((x, pattern) -> $lower_case(x) LIKE replaceRegexpAll()"
                R"(replaceAll($lower_case(pattern), '\\', '\\\\'), '\\\\([%_])', '\\1'))"},
    // splitByChar() needs one byte as its separator, and no UTF-8 text has the byte FF.
    {"split_part", R"((x, mark, n) -> if(x IS NULL OR mark IS NULL OR trunc(n) = 0, NULL, )"
                   R"(arrayElementOrNull(splitByChar('\xFF', ifNull(replaceAll(x, mark, '\xFF'), )"
                   R"('')), ifNull(accurateCastOrNull(trunc(n), 'Int32'), 2147483647))))"},
    {"first_group", "(x, pattern) -> if(match(x, pattern), extract(x, pattern), NULL)"},

    {"path_text", "frames -> if(empty(frames), NULL, arrayStringConcat(frames, ';'))"},
    {"any_contains",
     "(frames, part) -> if(empty(frames) OR part IS NULL, NULL, "
     "arrayExists(f -> $contains_text(f, ifNull(part, '')), frames))"},
    {"any_like",
     "(frames, pattern) -> if(empty(frames) OR pattern IS NULL, NULL, "
     "arrayExists(f -> $is_like(f, ifNull(pattern, '')), frames))"},
    {"any_matches",
     "(frames, pattern) -> if(empty(frames), NULL, arrayExists(f -> match(f, pattern), frames))"},
    {"starts_with_frames",
     "(frames, head) -> if(empty(frames) OR has(head, NULL), NULL, "
     "arraySlice(frames, 1, length(head)) = head)"},
    {"without_like", "(frames, pattern) -> arrayFilter(f -> NOT $is_like(f, pattern), frames)"},
    {"without_frame", "(frames, frame) -> arrayFilter(f -> f != frame, frames)"},
    {"without_callees",
     "(frames, frame) -> "
     "if(has(frames, frame), arraySlice(frames, 1, indexOf(frames, frame)), frames)"},
    // `frames` and `names` are one stack in two variants.
    {"frames_named", "(frames, names, name) -> arrayFilter((g, n) -> n = name, frames, names)"},
    {"without_any", "(frames, meant) -> arrayFilter(f -> NOT has(meant, f), frames)"},
    {"without_callees_of_any",
     "(frames, meant) -> if(hasAny(frames, meant), "
     "arraySlice(frames, 1, arrayFirstIndex(f -> has(meant, f), frames)), frames)"},
    {"up_to_frame",
     "(frames, frame) -> arraySlice(frames, 1, arrayLastIndex(f -> f = frame, frames))"},
    {"from_frame",
     "(frames, frame) -> if(has(frames, frame), arraySlice(frames, indexOf(frames, frame)), [])"},
    // A row without a path is still in one group.
    {"depths_of", "frames -> range(1, greatest(length(frames), 1) + 1)"},
    {"each_frame", "frames -> if(empty(frames), [NULL], arrayDistinct(frames))"},
});

// lowerUTF8() folds more letters than Lower() does, so this one is made from Lower() itself.
std::string LowerCaseMacro() {
  constexpr char32_t kEndOfAlphabets = 0x2000;
  std::string capitals;
  for (char32_t code_point = 0x80; code_point < kEndOfAlphabets; ++code_point) {
    std::string letter;
    AppendUtf8(code_point, letter);
    if (Lower(letter) != letter) capitals += letter;
  }
  return Concat("x -> translateUTF8(lower(x), '", capitals, "', '", Lower(capitals), "')");
}

}  // namespace

std::string MacroNamed(std::string_view name) {
  if (name == "lower_case") return LowerCaseMacro();
  const auto found =
      std::ranges::find_if(kMacros, [name](const auto& macro) { return macro.first == name; });
  TP_CHECK(found != kMacros.end());
  return std::string(found->second);
}

}  // namespace tracepivot
