// Tasks that are waited for and cancelled together.
#ifndef TP_EXECUTOR_GROUP_HPP
#define TP_EXECUTOR_GROUP_HPP

#include "executor.hpp"

namespace tp {

enum class OnFailure : std::uint32_t { keep_going = 0, cancel = TP_GROUP_CANCEL_ON_FAILURE };

// The destructor waits for the members, and cancels them first if an exception is leaving the scope. Otherwise it
// gives a member's exception that no wait has rethrown to Config::on_exception.
class Group {
 public:
  explicit Group(Executor &pool, OnFailure on_failure = OnFailure::keep_going) : hooks_(pool.hooks_) {
    detail::check(tp_group_new(pool.native(), std::uint32_t(on_failure), &group_));
  }

  Group(const Group &) = delete;
  Group &operator=(const Group &) = delete;

  ~Group() {
    const bool unwinding = std::uncaught_exceptions() > exceptions_at_start_;
    if (unwinding) cancel();
    tp_group_free(group_);
    try {
      if (!unwinding) exception_.rethrow_if_unseen();
    } catch (...) {
      detail::handle_exception(hooks_->config.on_exception);
    }
  }

  template <class F>
  void execute(F &&callable, Priority priority = Priority::normal) {
    detail::offer(member(std::forward<F>(callable), priority),
                  [&](const tp_task_t *task) { return tp_group_submit(group_, task, nullptr); });
  }

  // Ignores the policy and waits for room. False if there was none in time.
  template <class F>
  [[nodiscard]] bool try_execute(F &&callable, Duration timeout = {}, Priority priority = Priority::normal) {
    const auto submit = [&](const tp_task_t *task) {
      return tp_group_submit_timeout(group_, task, timeout.nanoseconds(), nullptr);
    };
    return detail::offer(member(std::forward<F>(callable), priority), submit) == TP_OK;
  }

  // This member's exception goes to its future; the group's wait reports it as Status::failed.
  template <class F>
  [[nodiscard]] Future<detail::ResultOf<F>> submit(F &&callable, Priority priority = Priority::normal) {
    const auto submit = [&](auto task, auto future) { return tp_group_submit(group_, task, future); };
    return detail::make_future<detail::ResultOf<F>>(std::forward<F>(callable), priority, submit);
  }

  // Waits for every member, then rethrows the first exception. Throws Error if the group or a member was cancelled.
  void wait() { static_cast<void>(wait_for(forever)); }

  // As wait, but false if the time runs out.
  [[nodiscard]] bool wait_for(Duration timeout) {
    const tp_status_t status = tp_group_wait(group_, timeout.nanoseconds());
    if (!detail::ended(status)) return false;
    exception_.rethrow();
    detail::check_outcome(status, tp_group_code(group_));
    return true;
  }

  void cancel() noexcept { tp_group_cancel(group_); }
  tp_group_t *native() const noexcept { return group_; }

 private:
  template <class F>
  tp_task_t member(F &&callable, Priority priority) {
    return detail::make_task(
        [this, callable = std::forward<F>(callable)]() mutable { exception_.guard(std::move(callable)); }, priority);
  }

  const int exceptions_at_start_ = std::uncaught_exceptions();
  std::shared_ptr<const detail::Hooks> hooks_;
  detail::FirstException exception_;
  tp_group_t *group_ = nullptr;
};

}  // namespace tp

#endif
