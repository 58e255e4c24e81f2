// Carries the first exception of many tasks to the thread that waits for them.
#ifndef TP_EXECUTOR_FIRST_EXCEPTION_HPP
#define TP_EXECUTOR_FIRST_EXCEPTION_HPP

#include <exception>
#include <mutex>
#include <utility>

#include "types.hpp"

namespace tp::detail {

class FirstException {
 public:
  template <class F>
  void guard(F &&callable) noexcept {
    try {
      std::forward<F>(callable)();
    } catch (...) {
      keep_if_first(std::current_exception());
      tp_fail(exception_code);
    }
  }

  void rethrow() {
    const std::lock_guard<std::mutex> lock(mutex_);
    if (!first_) return;
    seen_ = true;
    std::rethrow_exception(first_);
  }

  // Call once every task and wait has ended.
  void rethrow_if_unseen() {
    if (!seen_) rethrow();
  }

 private:
  void keep_if_first(std::exception_ptr exception) {
    const std::lock_guard<std::mutex> lock(mutex_);
    if (!first_) first_ = std::move(exception);
  }

  std::mutex mutex_;
  std::exception_ptr first_;
  bool seen_ = false;
};

}  // namespace tp::detail

#endif
