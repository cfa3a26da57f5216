#include "core/base/steps.h"

namespace tracepivot {

void Steps::Promise::unhandled_exception() noexcept { thrown_ = std::current_exception(); }

Steps::~Steps() {
  if (!handle_) return;
  handle_.promise().child_ = Steps();  // First, because it may refer to our locals.
  handle_.destroy();
}

Result<bool> Steps::Advance() {
  Promise& promise = handle_.promise();
  if (promise.child_.handle_) {
    const Result<bool> child_done = promise.child_.Advance();
    if (!child_done || !*child_done) return child_done;
    promise.child_ = Steps();
  }
  handle_.resume();
  if (promise.thrown_) std::rethrow_exception(promise.thrown_);
  if (!promise.status_) return std::unexpected(promise.status_.error());
  return handle_.done();
}

Status Steps::RunToEnd() {
  for (;;) {
    TP_ASSIGN_OR_RETURN(const bool done, Advance());
    if (done) return {};
  }
}

}  // namespace tracepivot
