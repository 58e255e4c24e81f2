// What a pool costs apart from its tasks.
#pragma once

#include <sys/resource.h>
#include <unistd.h>

#include <fstream>

#include "latency.hpp"

namespace bench {

template <class Pool>
void lifecycle(const Command &command) {
  uint64_t id = 0;
  const auto live_once = [&](uint64_t) {
    Pool pool(command);
    pool.template execute<reply_with_id>(as_arg(++id));
    // Not every pool runs what is queued when it is freed.
    while (reply.value.load(std::memory_order_acquire) != id) std::this_thread::yield();
  };
  report("ns", measure_each(command, live_once));
}

inline double resident_bytes() {
  double pages, resident_pages;
  std::ifstream("/proc/self/statm") >> pages >> resident_pages;
  return resident_pages * sysconf(_SC_PAGESIZE);
}

inline void hold_worker(void *arg) {
  std::latch *const arrived_and_released = static_cast<std::latch *>(arg);
  arrived_and_released[0].count_down();
  arrived_and_released[1].wait();
}

// Queues all the tasks while the workers are held, then lets them go.
template <class Pool>
void backlog(const Command &command) {
  std::latch gate[] = {std::latch(command.workers()), std::latch(1)};
  Pool pool(command);
  for (unsigned i = 0; i < command.workers(); i++) pool.template execute<hold_worker>(gate);
  gate[0].wait();
  const double before = resident_bytes();
  const uint64_t start = now();
  execute_range<empty_task>(pool, 0, command.tasks());
  const double grown = resident_bytes() - before;
  gate[1].count_down();
  Tally::await(command.tasks());
  report("ns", static_cast<double>(now() - start) / command.tasks());
  report("bytes", grown / command.tasks());
}

inline long other_threads_sleeps() {
  rusage process, thread;
  getrusage(RUSAGE_SELF, &process);
  getrusage(RUSAGE_THREAD, &thread);
  return process.ru_nvcsw - thread.ru_nvcsw;
}

template <class Pool>
void idle(const Command &command) {
  Pool pool(command);
  start_workers(pool);
  sleep_ns(50'000'000);
  const long sleeps = other_threads_sleeps();
  const double cpu_ns = other_threads_cpu_ns();
  sleep_ns(command.budget_ns());
  const double seconds = command.budget_ns() / 1e9;
  // Whole milliseconds: the process's clock and this thread's cannot be read at one instant.
  report("cpu_ms", static_cast<long>((other_threads_cpu_ns() - cpu_ns) / seconds / 1e6));
  report("wakeups", (other_threads_sleeps() - sleeps) / seconds);
}

}  // namespace bench
