#include "tests/trace/built.h"

#include <memory>

namespace tracepivot::test {
namespace {

class ScriptImporter final : public Importer {
 public:
  ScriptImporter(ImportContext& context, const Script& script)
      : builders_(context), script_(script) {}

  Status Feed(std::string_view /*chunk*/) override { return {}; }
  Status Finish() override {
    script_(builders_);
    return {};
  }

 private:
  Builders builders_;
  const Script& script_;
};

}  // namespace

Imported Built(const Script& script, std::optional<TimeRange> range,
               const std::vector<TestFile>& files) {
  const Plugin plugin{.id = "script",
                      .sniff = [](Prefix) { return Confidence::kCertain; },
                      .create =
                          [&script](ImportContext& context) {
                            return std::make_unique<ScriptImporter>(context, script);
                          }};
  return {{plugin}, files, {.range = range}};
}

}  // namespace tracepivot::test
