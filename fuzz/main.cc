// The libFuzzer program. FUZZ_TARGET names what it runs. Without that, it prints a line for each
// target: its name, and then its folders.

#include <cstdio>
#include <cstdlib>

#include "core/base/strings.h"
#include "fuzz/targets.h"

namespace {

tracepivot::fuzz::Target& Chosen() {
  static tracepivot::fuzz::Target target;
  return target;
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const char* name = std::getenv("FUZZ_TARGET");
  for (const tracepivot::fuzz::Target& target : tracepivot::fuzz::Targets()) {
    if (name == nullptr) {
      std::printf("%s %s\n", target.name.c_str(), tracepivot::Join(target.folders, " ").c_str());
    } else if (target.name == name) {
      Chosen() = target;
      return 0;
    }
  }
  if (name != nullptr) std::fprintf(stderr, "No fuzz target is called %s.\n", name);
  std::exit(name == nullptr ? EXIT_SUCCESS : EXIT_FAILURE);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  Chosen().run({reinterpret_cast<const char*>(bytes), size});
  return 0;
}
