#include "core/base/result.h"

#include <cstdio>
#include <cstdlib>

namespace tracepivot {

std::unexpected<Error> FailWith(ErrorCode code, std::string message) {
  return std::unexpected(Error{.code = code, .message = std::move(message)});
}

void CheckFailed(const char* condition, const char* file, int line) {
  std::fputs(Concat(file, ":", line, ": check failed: ", condition, "\n").c_str(), stderr);
  std::abort();
}

}  // namespace tracepivot
