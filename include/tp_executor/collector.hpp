// Results in order of completion.
#ifndef TP_EXECUTOR_COLLECTOR_HPP
#define TP_EXECUTOR_COLLECTOR_HPP

#include "executor.hpp"

namespace tp {

// A collecting group of tasks that return T. The destructor cancels what is left and drops the results not taken.
template <class T>
class Collector {
  static_assert(std::is_object_v<T>, "a Collector's tasks return values; use a Group for void");

 public:
  explicit Collector(Executor &pool) { detail::check(tp_group_new(pool.native(), TP_GROUP_COLLECT, &group_)); }

  Collector(const Collector &) = delete;
  Collector &operator=(const Collector &) = delete;

  ~Collector() {
    cancel();
    tp_outcome_t outcome;
    while (tp_group_next(group_, TP_FOREVER, &outcome) == TP_OK) adopt(outcome);
    tp_group_free(group_);
  }

  template <class F>
  void submit(F &&callable, Priority priority = Priority::normal) {
    auto job = std::make_unique<detail::Job<std::decay_t<F>, T>>(std::in_place, std::forward<F>(callable));
    detail::offer(job->task(priority), [&](const tp_task_t *task) { return tp_group_submit(group_, task, nullptr); });
    static_cast<void>(job.release());
  }

  // The next task's value; or throws as Future::get does. Empty if the time runs out or no task is left.
  std::optional<T> next(Duration timeout = forever) {
    tp_outcome_t outcome;
    const tp_status_t status = tp_group_next(group_, timeout.nanoseconds(), &outcome);
    if (status == TP_EMPTY || !detail::in_time(status)) return std::nullopt;
    return adopt(outcome)->take(outcome.status, outcome.code);
  }

  // Readable exactly while a result is ready. It belongs to the collector; -1 on failure.
  int fd() noexcept { return tp_group_fd(group_); }

  void cancel() noexcept { tp_group_cancel(group_); }

 private:
  static std::unique_ptr<detail::Result<T>> adopt(const tp_outcome_t &outcome) {
    return std::unique_ptr<detail::Result<T>>(static_cast<detail::Result<T> *>(outcome.arg));
  }

  tp_group_t *group_ = nullptr;
};

}  // namespace tp

#endif
