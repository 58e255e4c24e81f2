// tp_executor through its C API.
#pragma once

#include <tp_executor.h>

#include "../harness/tasks.hpp"

namespace bench {

inline void check(tp_status_t status) {
  if (status != TP_OK) fail(std::string(tp_status_str(status)) + ": " + tp_last_error());
}

class Ours {
 public:
  static constexpr bool kHasCapacity = true;
  using Future = tp_future_t *;
  using Timer = tp_future_t *;

  explicit Ours(const Command &command) {
    tp_config_t config;
    tp_config_init(&config, sizeof config);
    config.core_threads = config.max_threads = command.workers();
    config.spin_ns = command.count("spin_ns", config.spin_ns);
    if (command.has("capacity")) {
      config.queue_capacity = command.count("capacity", 0);
      config.policy = command.has("caller_runs") ? TP_POLICY_CALLER_RUNS : TP_POLICY_BLOCK;
    }
    if (command.has("timing")) config.timing = true;
    if (command.has("hooks")) {
      config.before_task = [](const tp_task_t *, void *) {};
      config.after_task = [](const tp_task_t *, int32_t, void *) {};
    }
    check(tp_executor_new(&config, &pool_));
  }
  Ours(const Ours &) = delete;
  ~Ours() { tp_executor_free(pool_); }

  template <Task task>
  void execute(void *arg) {
    check(tp_execute(pool_, task, arg));
  }

  template <Task task>
  Future submit(void *arg) {
    const tp_task_t job = describe(task, arg);
    Future future;
    check(tp_submit(pool_, &job, &future));
    return future;
  }

  void wait(Future future) {
    check(tp_future_wait(future, TP_FOREVER));
    tp_future_free(future);
  }

  template <Task task>
  void invoke(void *arg) {
    wait(submit<task>(arg));
  }

  template <Task task>
  void fork_join(void *forked, void *own) {
    tp_group_t *const group = new_group();
    add_to(group, task, forked);
    task(own);
    check(tp_group_wait(group, TP_FOREVER));
    tp_group_free(group);
  }

  template <Body body>
  void parallel_for(size_t size) {
    check(tp_parallel_for(pool_, 0, size, 0, body, nullptr));
  }

  template <Task task>
  Timer schedule(uint64_t delay_ns) {
    const tp_task_t job = describe(task, nullptr);
    Timer timer;
    check(tp_schedule(pool_, &job, delay_ns, &timer));
    return timer;
  }

  bool cancel(Timer timer) {
    const tp_status_t status = tp_future_cancel(timer);
    tp_future_free(timer);
    return status == TP_OK;
  }

 protected:
  static tp_task_t describe(Task task, void *arg, int32_t priority = TP_PRIORITY_NORMAL) {
    return {task, arg, nullptr, priority, 0};
  }

  tp_group_t *new_group() {
    tp_group_t *group;
    check(tp_group_new(pool_, 0, &group));
    return group;
  }

  static void add_to(tp_group_t *group, Task task, void *arg) {
    const tp_task_t job = describe(task, arg);
    check(tp_group_submit(group, &job, nullptr));
  }

  tp_executor_t *pool_;
};

}  // namespace bench
