// Apart from imported.cc, which needs zlib, so that tests/faults can use it in Wasm.

#include <fstream>
#include <iterator>

#include "tests/support/imported.h"

namespace tracepivot::test {

std::string ReadFile(const std::string& path) {
  std::ifstream stream(path, std::ios::binary);
  TP_CHECK(stream.good());
  return {std::istreambuf_iterator<char>(stream), {}};
}

}  // namespace tracepivot::test
