// The configuration, and the bridge from the C hooks to its std::functions.
#ifndef TP_EXECUTOR_CONFIG_HPP
#define TP_EXECUTOR_CONFIG_HPP

#include <string>

#include "task.hpp"

namespace tp {
namespace detail {

inline tp_config_t defaults() {
  tp_config_t config;
  tp_config_init(&config, sizeof config);
  return config;
}

}  // namespace detail

// The fields and defaults of tp_config_t. A hook that throws ends the process.
struct Config {
  std::uint32_t core_threads = detail::defaults().core_threads;
  std::uint32_t max_threads = detail::defaults().max_threads;
  std::uint64_t queue_capacity = detail::defaults().queue_capacity;
  Duration keep_alive = std::chrono::nanoseconds(detail::defaults().keep_alive_ns);
  bool core_timeout = detail::defaults().core_timeout;
  bool timing = detail::defaults().timing;
  Growth growth = Growth(detail::defaults().growth);
  Policy policy = Policy(detail::defaults().policy);
  Duration spin = std::chrono::nanoseconds(detail::defaults().spin_ns);
  std::string name = detail::defaults().name;
  std::size_t stack_size = detail::defaults().stack_size;

  // Receives each exception that no future or wait can rethrow. If empty, such an exception calls std::terminate.
  ExceptionHandler on_exception;
  // Returns the policy for this task; or takes the task, by moving or running it, and then its answer is ignored.
  std::function<Policy(Task &task, Status why)> on_reject;
  std::function<void(const tp_task_t &task)> on_discard;
  std::function<void(std::uint32_t worker)> on_thread_start;
  std::function<void(std::uint32_t worker)> on_thread_stop;
  std::function<void(const tp_task_t &task)> before_task;
  std::function<void(const tp_task_t &task, std::int32_t code)> after_task;
  std::function<void()> on_terminated;
};

namespace detail {

// Shared by the Executor and its pool, since a pool destroyed from its own task outlives the Executor.
struct Hooks : std::enable_shared_from_this<Hooks> {
  explicit Hooks(Config from) : config(std::move(from)) {}

  tp_config_t native() {
    tp_config_t c = defaults();
    c.core_threads = config.core_threads;
    c.max_threads = config.max_threads;
    c.queue_capacity = config.queue_capacity;
    c.keep_alive_ns = config.keep_alive.nanoseconds();
    c.core_timeout = config.core_timeout;
    c.timing = config.timing;
    c.growth = tp_growth_t(config.growth);
    c.policy = tp_policy_t(config.policy);
    c.spin_ns = config.spin.nanoseconds();
    c.name = config.name.c_str();
    c.stack_size = config.stack_size;
    c.user = this;
    c.on_thread_start = on_thread_start;
    c.on_thread_stop = on_thread_stop;
    c.on_terminated = on_terminated;
    // The pool is faster without these.
    if (config.on_reject) c.on_reject = on_reject;
    if (config.on_discard) c.on_discard = on_discard;
    if (config.before_task) c.before_task = before_task;
    if (config.after_task) c.after_task = after_task;
    return c;
  }

  const Config config;
  std::shared_ptr<Hooks> held_by_pool;

 private:
  static const Config &of(void *user) { return static_cast<Hooks *>(user)->config; }

  static tp_policy_t on_reject(tp_executor_t *, const tp_task_t *rejected, tp_status_t why, void *user) noexcept {
    const auto hooks = static_cast<Hooks *>(user)->shared_from_this();  // the hook may destroy the Executor
    Task task(*rejected);
    const Policy policy = hooks->config.on_reject(task, Status(why));
    if (!task) return TP_POLICY_HANDLED;
    task.release();
    return tp_policy_t(policy);
  }

  static void on_discard(const tp_task_t *task, void *user) noexcept { of(user).on_discard(*task); }
  static void before_task(const tp_task_t *task, void *user) noexcept { of(user).before_task(*task); }
  static void after_task(const tp_task_t *task, std::int32_t code, void *user) noexcept {
    of(user).after_task(*task, code);
  }

  static void on_thread_start(std::uint32_t worker, void *user) noexcept {
    current_handler = &of(user).on_exception;
    if (of(user).on_thread_start) of(user).on_thread_start(worker);
  }

  static void on_thread_stop(std::uint32_t worker, void *user) noexcept {
    if (of(user).on_thread_stop) of(user).on_thread_stop(worker);
  }

  static void on_terminated(void *user) noexcept {
    const auto hooks = std::move(static_cast<Hooks *>(user)->held_by_pool);
    if (hooks->config.on_terminated) hooks->config.on_terminated();
  }
};

}  // namespace detail
}  // namespace tp

#endif
