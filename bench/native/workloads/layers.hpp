// Futures, fork-join, parallel loops and timers. Each workload exists for the adapters that have the feature.
#pragma once

#include <utility>

#include "../harness/tasks.hpp"

namespace bench {

template <class Pool>
void futures(const Command &command) {
  Pool pool(command);
  start_workers(pool);
  const uint64_t at_once = command.count("at_once", 1);
  std::vector<typename Pool::Future> outstanding;
  outstanding.reserve(at_once);
  const auto submit_and_wait = [&](uint64_t) {
    for (uint64_t id = 0; id < at_once; id++) outstanding.push_back(pool.template submit<empty_task>(as_arg(id)));
    for (auto &future : outstanding) pool.wait(future);
    outstanding.clear();
    Tally::expect(at_once);
  };
  report("ns", measure_each(command, submit_and_wait) / at_once);
}

template <class Pool>
struct Fibonacci {
  static inline Padded<Pool *> pool;

  // Replaces the number at arg with its Fibonacci number.
  static void task(void *arg) {
    uint64_t &n = *static_cast<uint64_t *>(arg);
    if (n < 2) return;
    uint64_t forked = n - 1, own = n - 2;
    pool.value->template fork_join<task>(&forked, &own);
    n = forked + own;
  }
};

template <class Pool>
void fork_join(const Command &command) {
  Pool pool(command);
  Fibonacci<Pool>::pool.value = &pool;
  const uint64_t depth = command.count("depth", 24);
  uint64_t answer = 0, next = 1;
  for (uint64_t i = 0; i < depth; i++) next += std::exchange(answer, next);
  const uint64_t forks = next - 1;
  const auto recurse = [&](uint64_t) {
    uint64_t n = depth;
    pool.template invoke<Fibonacci<Pool>::task>(&n);
    if (n != answer) fail("wrong Fibonacci number");
  };
  report("ns", measure_each(command, recurse) / forks);
}

inline Padded<size_t> first_heavy_index;

[[gnu::noinline]] inline void loop_body(size_t begin, size_t end, void *) {
  const size_t heavy = std::clamp(first_heavy_index.value, begin, end);
  for (size_t index = begin; index < heavy; index++) compute(index, 1);
  for (size_t index = heavy; index < end; index++) compute(index, 16);
  Tally::add(begin, end);
}

template <class Pool>
void parallel_for(const Command &command) {
  Pool pool(command);
  const size_t size = command.count("size", 1'000'000);
  first_heavy_index.value = command.has("uneven") ? size - size / 16 : size;
  const auto loop = [&](uint64_t) {
    pool.template parallel_for<loop_body>(size);
    Tally::expect(size);
  };
  report("ns", measure_each(command, loop));
}

// Between one and two hours, scattered, so that no timer fires and each lands among the others.
inline uint64_t timer_delay_ns(uint64_t id) {
  constexpr uint64_t kHour = 3'600'000'000'000;
  return kHour + id * 0x9E3779B97F4A7C15 % kHour;
}

template <class Pool>
void timers(const Command &command) {
  Pool pool(command);
  uint64_t id = 0;
  const auto schedule = [&] { return pool.template schedule<empty_task>(timer_delay_ns(++id)); };
  const auto cancel = [&](typename Pool::Timer &timer) {
    if (!pool.cancel(timer)) fail("a pending timer could not be cancelled");
  };
  std::vector<typename Pool::Timer> pending(command.count("pending", 100));
  std::ranges::generate(pending, schedule);
  const auto schedule_and_cancel = [&](uint64_t) {
    auto timer = schedule();
    cancel(timer);
  };
  report("ns", measure_each(command, schedule_and_cancel));
  std::ranges::for_each(pending, cancel);
}

}  // namespace bench
