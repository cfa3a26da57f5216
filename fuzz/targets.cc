#include "fuzz/targets.h"

#include "core/base/utf8.h"
#include "plugins/built_in_plugins.h"
#include "tests/support/imported.h"

namespace tracepivot::fuzz {
namespace {

std::string FindingsOf(std::string_view target) { return Concat("fuzz/findings/", target); }

// Beyond not crashing, an importer promises valid text and a result that chunks do not affect.
void Import(const Plugin& plugin, std::string_view bytes) {
  const auto dump = [&](size_t chunk_size) {
    return test::Imported(BuiltInPlugins(), {{"input", std::string(bytes)}},
                          {.chunk_size = chunk_size, .options = {{"format", plugin.id}}})
        .Dump();
  };
  const std::string whole = dump(bytes.size() + 1);
  TP_CHECK(IsValidUtf8(whole));
  TP_CHECK(dump(1 + (bytes.size() % 19)) == whole);
}

void Sniff(std::string_view bytes) {
  if (bytes.empty()) return;
  for (const Plugin& plugin : BuiltInPlugins()) {
    plugin.sniff({bytes, true});
    plugin.sniff({bytes, false});
  }
}

}  // namespace

std::vector<Target> Targets() {
  std::vector<Target> targets;
  Target sniffers{"sniffers", Sniff, {FindingsOf("sniffers")}};
  for (const Plugin& plugin : BuiltInPlugins()) {
    const std::string samples = "tests/data/" + plugin.id;
    targets.push_back({plugin.id,
                       [plugin](std::string_view bytes) { Import(plugin, bytes); },
                       {samples, FindingsOf(plugin.id)}});
    sniffers.folders.push_back(samples);
  }
  targets.push_back(sniffers);
  return targets;
}

}  // namespace tracepivot::fuzz
