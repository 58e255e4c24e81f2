// The pool.
#ifndef TP_EXECUTOR_EXECUTOR_HPP
#define TP_EXECUTOR_EXECUTOR_HPP

#include <vector>

#include "config.hpp"
#include "first_exception.hpp"
#include "future.hpp"

namespace tp {

// Every failure throws Error. A submit that fails has destroyed its copy of the callable.
// The destructor runs what is queued, discards timers not yet due and joins the threads.
class Executor {
 public:
  explicit Executor(Config config = {}) : hooks_(std::make_shared<detail::Hooks>(std::move(config))) {
    const tp_config_t native_config = hooks_->native();
    tp_executor_t *pool = nullptr;
    detail::check(tp_executor_new(&native_config, &pool));
    pool_ = pool;
    hooks_->held_by_pool = hooks_;
  }

  // Tasks and hooks refer to their executor, so it stays where it is; hold it in a std::unique_ptr to pass it on.
  Executor(const Executor &) = delete;
  Executor &operator=(const Executor &) = delete;

  ~Executor() {
    // A task that destroys its executor may still throw, and termination does not wait for one run by its submitter.
    if (detail::current_handler == &hooks_->config.on_exception) {
      static thread_local std::shared_ptr<detail::Hooks> still_in_use;
      still_in_use = hooks_;
    }
    tp_executor_free(pool_);
  }

  // Allocates nothing for a trivially copyable callable that fits in a pointer.
  template <class F>
  void execute(F &&callable, Priority priority = Priority::normal) {
    const tp_task_t task = detail::make_task(std::forward<F>(callable), priority);
    const detail::HandlerScope scope(&hooks_->config.on_exception);
    if (!task.discard && priority == Priority::normal) return detail::check(tp_execute(pool_, task.run, task.arg));
    detail::offer(task, [&](const tp_task_t *offered) { return tp_execute_task(pool_, offered); });
  }

  // Ignores the policy and waits for room. False if there was none in time.
  template <class F>
  [[nodiscard]] bool try_execute(F &&callable, Duration timeout = {}, Priority priority = Priority::normal) {
    const auto submit = [&](const tp_task_t *task) { return tp_execute_timeout(pool_, task, timeout.nanoseconds()); };
    return detail::offer(detail::make_task(std::forward<F>(callable), priority), submit) == TP_OK;
  }

  template <class F>
  [[nodiscard]] Future<detail::ResultOf<F>> submit(F &&callable, Priority priority = Priority::normal) {
    const auto submit = [&](auto task, auto future) { return tp_submit(pool_, task, future); };
    return detail::make_future<detail::ResultOf<F>>(std::forward<F>(callable), priority, submit);
  }

  // Ignores the policy and waits for room. Empty if there was none in time.
  template <class F>
  [[nodiscard]] std::optional<Future<detail::ResultOf<F>>> try_submit(F &&callable, Duration timeout = {},
                                                                      Priority priority = Priority::normal) {
    const auto submit = [&](auto task, auto future) {
      return tp_submit_timeout(pool_, task, timeout.nanoseconds(), future);
    };
    auto future = detail::make_future<detail::ResultOf<F>>(std::forward<F>(callable), priority, submit);
    if (!future.valid()) return std::nullopt;
    return future;
  }

  template <class F>
  [[nodiscard]] Future<detail::ResultOf<F>> schedule(F &&callable, Duration delay,
                                                     Priority priority = Priority::normal) {
    const auto submit = [&](auto task, auto future) { return tp_schedule(pool_, task, delay.nanoseconds(), future); };
    return detail::make_future<detail::ResultOf<F>>(std::forward<F>(callable), priority, submit);
  }

  // A periodic task runs until it is cancelled or throws, or the pool shuts down. Its future tells which.
  template <class F>
  [[nodiscard]] Future<void> schedule_at_fixed_rate(F &&callable, Duration delay, Duration period,
                                                    Priority priority = Priority::normal) {
    return repeat(tp_schedule_at_fixed_rate, std::forward<F>(callable), delay, period, priority);
  }

  template <class F>
  [[nodiscard]] Future<void> schedule_with_fixed_delay(F &&callable, Duration delay, Duration gap,
                                                       Priority priority = Priority::normal) {
    return repeat(tp_schedule_with_fixed_delay, std::forward<F>(callable), delay, gap, priority);
  }

  // Calls body(index) for each index, or body(first, last) for each range, on the workers and this thread.
  // After an exception no further range starts, and the first one is rethrown.
  template <class Body>
  void parallel_for(std::size_t begin, std::size_t end, Body &&body, std::size_t grain = 0) {
    detail::FirstException exception;
    auto run_range = [&](std::size_t first, std::size_t last) {
      if constexpr (std::is_invocable_v<Body &, std::size_t, std::size_t>) {
        body(first, last);
      } else {
        for (std::size_t index = first; index < last; ++index) body(index);
      }
    };
    auto guarded = [&](std::size_t first, std::size_t last) { exception.guard([&] { run_range(first, last); }); };
    const auto call = [](std::size_t first, std::size_t last, void *arg) {
      (*static_cast<decltype(guarded) *>(arg))(first, last);
    };
    const tp_status_t status = tp_parallel_for(pool_, begin, end, grain, call, &guarded);
    exception.rethrow();
    detail::ended(status);
    detail::check_outcome(status, 0);
  }

  void shutdown() { detail::check(tp_shutdown(pool_)); }

  // Interrupts running tasks and returns the queued ones that have no future or group. Dropping them discards them.
  std::vector<Task> shutdown_now() {
    std::vector<Task> tasks;
    const auto take = [](const tp_task_t *handed_back, void *user) noexcept {
      try {
        static_cast<std::vector<Task> *>(user)->push_back(Task(*handed_back));
      } catch (const std::bad_alloc &) {
        // With no memory to keep the task, ~Task has discarded it.
      }
    };
    detail::check(tp_shutdown_now(pool_, take, &tasks));
    return tasks;
  }

  // Status::ok if the queue drained within the grace, cancelled if it took shutdown_now, else timed_out.
  Status shutdown_graceful(Duration grace) {
    const tp_status_t status = tp_shutdown_graceful(pool_, grace.nanoseconds());
    detail::ended(status);
    return Status(status);
  }

  bool await_termination(Duration timeout = forever) {
    return detail::in_time(tp_await_termination(pool_, timeout.nanoseconds()));
  }
  bool wait_idle(Duration timeout = forever) { return detail::in_time(tp_wait_idle(pool_, timeout.nanoseconds())); }

  void resize(std::uint32_t core, std::uint32_t max) { detail::check(tp_resize(pool_, core, max)); }
  void set_keep_alive(Duration time) { detail::check(tp_set_keep_alive(pool_, time.nanoseconds())); }
  void set_core_timeout(bool allow) { detail::check(tp_set_core_timeout(pool_, allow)); }
  void set_queue_capacity(std::uint64_t capacity) { detail::check(tp_set_queue_capacity(pool_, capacity)); }
  void set_policy(Policy policy) { detail::check(tp_set_policy(pool_, tp_policy_t(policy))); }
  void pause() { detail::check(tp_pause(pool_)); }
  void resume() { detail::check(tp_resume(pool_)); }

  // Returns the number of core threads started.
  std::uint32_t prestart(std::uint32_t at_most = TP_MAX_THREADS) {
    std::uint32_t started = 0;
    detail::check(tp_prestart(pool_, at_most, &started));
    return started;
  }

  Stats stats() const {
    Stats stats;
    detail::check(tp_get_stats(pool_, &stats, sizeof stats));
    return stats;
  }

  State state() const noexcept { return State(tp_state(pool_)); }

  // Empty off this pool's workers.
  std::optional<std::uint32_t> worker_index() const noexcept {
    const std::int32_t index = tp_worker_index(pool_);
    if (index < 0) return std::nullopt;
    return std::uint32_t(index);
  }

  tp_executor_t *native() const noexcept { return pool_; }

 private:
  friend class Group;

  template <class Schedule, class F>
  Future<void> repeat(Schedule schedule, F &&callable, Duration delay, Duration interval, Priority priority) {
    const auto submit = [&](auto task, auto future) {
      return schedule(pool_, task, delay.nanoseconds(), interval.nanoseconds(), future);
    };
    return detail::make_future<void, detail::Runs::repeatedly>(std::forward<F>(callable), priority, submit);
  }

  std::shared_ptr<detail::Hooks> hooks_;
  tp_executor_t *pool_ = nullptr;
};

}  // namespace tp

#endif
