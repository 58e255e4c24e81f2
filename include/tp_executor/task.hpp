// Tasks with no future: how a callable becomes a tp_task_t, and where its exception goes.
#ifndef TP_EXECUTOR_TASK_HPP
#define TP_EXECUTOR_TASK_HPP

#include <cstring>
#include <exception>
#include <functional>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>

#include "types.hpp"

namespace tp {

using ExceptionHandler = std::function<void(std::exception_ptr)>;

namespace detail {

// A task that fits in a pointer has no room to name its pool, so the thread says whose task it is running: a worker
// for its whole life, a submitter for the length of the call. Null lets an exception propagate.
[[gnu::visibility("default")]] inline thread_local const ExceptionHandler *current_handler = nullptr;

class HandlerScope {
 public:
  explicit HandlerScope(const ExceptionHandler *handler) : outer_(std::exchange(current_handler, handler)) {}
  HandlerScope(const HandlerScope &) = delete;
  HandlerScope &operator=(const HandlerScope &) = delete;
  ~HandlerScope() { current_handler = outer_; }

 private:
  const ExceptionHandler *outer_;
};

// Call inside a catch block, so that std::terminate can name the exception.
inline void handle_exception(const ExceptionHandler &handler) noexcept {
  if (!handler) std::terminate();
  handler(std::current_exception());
}

template <class F>
void run_guarded(F &callable) {
  try {
    std::invoke(std::move(callable));
  } catch (...) {
    if (!current_handler) throw;
    tp_fail(exception_code);
    handle_exception(*current_handler);
  }
}

template <class F>
inline constexpr bool fits_in_pointer =
    sizeof(F) <= sizeof(void *) && std::is_trivially_move_constructible_v<F> && std::is_trivially_destructible_v<F>;

template <class F>
void run_packed(void *arg) {
  alignas(void *) unsigned char bytes[sizeof arg];
  std::memcpy(bytes, &arg, sizeof arg);
  run_guarded(*std::launder(reinterpret_cast<F *>(bytes)));
}

template <class F>
void run_boxed(void *arg) {
  const std::unique_ptr<F> callable(static_cast<F *>(arg));
  run_guarded(*callable);
}

template <class F>
void discard_boxed(void *arg) {
  delete static_cast<F *>(arg);
}

template <class Callable>
tp_task_t make_task(Callable &&callable, Priority priority) {
  using F = std::decay_t<Callable>;
  static_assert(std::is_invocable_v<F>, "a task is a callable that takes no arguments");
  if constexpr (fits_in_pointer<F>) {
    const F value(std::forward<Callable>(callable));
    void *arg = nullptr;
    if constexpr (!std::is_empty_v<F>) std::memcpy(&arg, std::addressof(value), sizeof value);
    return {run_packed<F>, arg, nullptr, std::int32_t(priority), 0};
  } else {
    return {run_boxed<F>, new F(std::forward<Callable>(callable)), discard_boxed<F>, std::int32_t(priority), 0};
  }
}

}  // namespace detail

// Owns a task that no pool holds: one handed back, or one that met rejection. Destroying it discards the task.
class Task {
 public:
  Task() = default;
  explicit Task(const tp_task_t &task) noexcept : task_(task) {}
  Task(Task &&other) noexcept : task_(other.release()) {}
  Task &operator=(Task other) noexcept {
    std::swap(task_, other.task_);
    return *this;
  }
  ~Task() {
    if (task_.discard) task_.discard(task_.arg);
  }

  // Runs the task here, which empties this object. The task's exception propagates.
  void operator()() {
    if (!*this) throw std::bad_function_call();
    const detail::HandlerScope scope(nullptr);
    const tp_task_t task = release();
    task.run(task.arg);
  }

  explicit operator bool() const noexcept { return task_.run != nullptr; }
  Priority priority() const noexcept { return Priority(task_.priority); }
  const tp_task_t &native() const noexcept { return task_; }
  tp_task_t release() noexcept { return std::exchange(task_, tp_task_t{}); }

 private:
  tp_task_t task_{};
};

namespace detail {

// Gives a task to `submit`, and discards it if that refuses.
template <class Submit>
tp_status_t offer(const tp_task_t &task, Submit submit) {
  const tp_status_t status = submit(&task);
  if (status == TP_OK) return status;
  // The callable's destructor may call the library, so the message is read first.
  const Task refused(task);
  if (status != TP_TIMED_OUT) raise(status);
  return status;
}

}  // namespace detail
}  // namespace tp

#endif
