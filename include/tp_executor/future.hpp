// Tasks with a result.
#ifndef TP_EXECUTOR_FUTURE_HPP
#define TP_EXECUTOR_FUTURE_HPP

#include <future>
#include <optional>

#include "task.hpp"

namespace tp {
namespace detail {

template <class F>
using ResultOf = std::invoke_result_t<std::decay_t<F>>;

// A task's value or exception. The task writes it, and the C future or group says when it may be read.
template <class T>
class Result {
 public:
  virtual ~Result() = default;

  T take(tp_status_t status, std::int32_t code) {
    if (exception_) std::rethrow_exception(exception_);
    check_outcome(status, code);
    if constexpr (!std::is_void_v<T>) {
      if (!value_) throw std::future_error(std::future_errc::future_already_retrieved);
      return std::move(*std::exchange(value_, std::nullopt));
    }
  }

 protected:
  template <class F>
  void produce(F &&callable) noexcept {
    try {
      if constexpr (std::is_void_v<T>) {
        std::invoke(std::forward<F>(callable));
      } else {
        value_.emplace(std::invoke(std::forward<F>(callable)));
      }
    } catch (...) {
      exception_ = std::current_exception();
      tp_fail(exception_code);
    }
  }

 private:
  using Stored = std::conditional_t<std::is_lvalue_reference_v<T>, std::reference_wrapper<std::remove_reference_t<T>>,
                                    std::conditional_t<std::is_void_v<T>, bool, T>>;
  std::optional<Stored> value_;
  std::exception_ptr exception_;
};

enum class Runs { once, repeatedly };

// A callable and its result in one allocation. The callable is destroyed as the task ends, before any wait returns.
template <class F, class T, Runs runs = Runs::once>
class Job : public Result<T> {
 public:
  template <class Callable>
  explicit Job(std::in_place_t, Callable &&callable) : callable_(std::in_place, std::forward<Callable>(callable)) {}

  // `owner` is kept until the task ends.
  tp_task_t task(Priority priority, std::shared_ptr<Job> owner = nullptr) {
    owner_ = std::move(owner);
    return {run, static_cast<Result<T> *>(this), finish, std::int32_t(priority), 0};
  }

 private:
  static Job &of(void *arg) { return static_cast<Job &>(*static_cast<Result<T> *>(arg)); }

  static void run(void *arg) noexcept {
    Job &job = of(arg);
    if constexpr (runs == Runs::repeatedly) {
      job.produce(*job.callable_);
    } else {
      job.produce(std::move(*job.callable_));
      finish(arg);
    }
  }

  static void finish(void *arg) noexcept {
    const auto owner = std::move(of(arg).owner_);
    of(arg).callable_.reset();
  }

  std::optional<F> callable_;
  std::shared_ptr<Job> owner_;
};

}  // namespace detail

// Destroying a Future neither waits nor cancels. Any thread may wait or cancel; one thread at a time may get.
template <class T>
class Future {
 public:
  Future() = default;
  Future(tp_future_t *future, std::shared_ptr<detail::Result<T>> result) noexcept
      : future_(future), result_(std::move(result)) {}

  // Waits, then moves the value out or rethrows the task's exception. Throws Error if the task was cancelled.
  T get() {
    const tp_status_t status = tp_future_wait(future_.get(), TP_FOREVER);
    detail::ended(status);
    return result_->take(status, tp_future_code(future_.get()));
  }

  void wait() const { detail::ended(tp_future_wait(future_.get(), TP_FOREVER)); }

  // Whether the task has ended.
  [[nodiscard]] bool wait_for(Duration timeout) const {
    return detail::ended(tp_future_wait(future_.get(), timeout.nanoseconds()));
  }

  // True if the task was discarded; false if it is over, or running and now interrupted.
  bool cancel() const {
    const tp_status_t status = tp_future_cancel(future_.get());
    if (status == TP_TOO_LATE) return false;
    detail::check(status);
    return true;
  }

  bool valid() const noexcept { return future_ != nullptr; }
  tp_future_t *native() const noexcept { return future_.get(); }

 private:
  struct Free {
    void operator()(tp_future_t *future) const { tp_future_free(future); }
  };

  std::unique_ptr<tp_future_t, Free> future_;
  std::shared_ptr<detail::Result<T>> result_;
};

namespace detail {

// `submit` is a C submit with its task and future left open. After a timeout the Future is not valid.
template <class T, Runs runs = Runs::once, class Callable, class Submit>
Future<T> make_future(Callable &&callable, Priority priority, Submit submit) {
  auto job = std::make_shared<Job<std::decay_t<Callable>, T, runs>>(std::in_place, std::forward<Callable>(callable));
  tp_future_t *future = nullptr;
  offer(job->task(priority, job), [&](const tp_task_t *task) { return submit(task, &future); });
  return {future, std::move(job)};
}

}  // namespace detail
}  // namespace tp

#endif
