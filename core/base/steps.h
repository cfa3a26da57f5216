// Long work as a coroutine that pauses often, so that its caller can stop between the steps.
//
//   Steps Work() {
//     for (...) { ...; co_yield kPause; }
//     co_await MoreWork();  // Its steps become ours, and its failure ends us too.
//     co_await status;      // So does a failed Status. A Result gives its value.
//     co_return Status();
//   }
//
// Destroying it cancels it. Whatever it takes by reference must outlive it.

#pragma once

#include <coroutine>
#include <exception>
#include <type_traits>
#include <utility>

#include "core/base/result.h"

namespace tracepivot {

struct Pause {};
inline constexpr Pause kPause;

class [[nodiscard]] Steps {
 public:
  class Promise;
  using promise_type = Promise;  // NOLINT(readability-identifier-naming)

  Steps() = default;
  Steps(Steps&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  Steps& operator=(Steps&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Steps();

  // Runs one step. Returns whether that was the last; it must not be called again after that.
  Result<bool> Advance();
  Status RunToEnd();

 private:
  explicit Steps(std::coroutine_handle<Promise> handle) : handle_(handle) {}

  std::coroutine_handle<Promise> handle_;
};

// NOLINTBEGIN(readability-identifier-naming, *-to-static): the language fixes these members.
class Steps::Promise {
 public:
  Steps get_return_object() { return Steps(std::coroutine_handle<Promise>::from_promise(*this)); }
  std::suspend_always initial_suspend() noexcept { return {}; }
  std::suspend_always final_suspend() noexcept { return {}; }
  std::suspend_always yield_value(Pause /*pause*/) { return {}; }
  void return_value(Status status) { status_ = std::move(status); }
  // Advance() throws it again. Throwing from here is valid C++, but after clang 21 has optimised
  // such a coroutine, destroying it can read parts of its frame that were never written.
  void unhandled_exception() noexcept;

  std::suspend_always await_transform(Steps child) {
    child_ = std::move(child);
    return {};
  }

  template <typename T>
  auto await_transform(Result<T> result) {
    struct Awaiter : std::suspend_always {
      Result<T> result;
      [[nodiscard]] bool await_ready() const { return result.has_value(); }
      T await_resume() { return *std::move(result); }
    };
    if (!result) status_ = std::unexpected(result.error());
    return Awaiter{{}, std::move(result)};
  }

 private:
  friend class Steps;

  Steps child_;
  Status status_;
  std::exception_ptr thrown_;
};
// NOLINTEND(readability-identifier-naming, *-to-static)

}  // namespace tracepivot
