// Many tasks that nobody waits for one by one.
#pragma once

#include <latch>

#include "../harness/tasks.hpp"

namespace bench {

struct Production {
  uint64_t start;    // of the first submit
  uint64_t busy_ns;  // all producers' time in submit(begin, end)
};

// Shares the ids 0..count among the producers, of which the calling thread is one.
Production produce(unsigned producers, uint64_t count, auto submit) {
  std::vector<uint64_t> starts(producers);
  std::atomic<uint64_t> busy_ns = 0;
  std::latch ready(producers);
  const auto producer = [&](unsigned index) {
    ready.arrive_and_wait();
    starts[index] = now();
    busy_ns += timed([&] { submit(count * index / producers, count * (index + 1) / producers); });
  };
  {
    std::vector<std::jthread> others;
    for (unsigned index = 1; index < producers; index++) others.emplace_back(producer, index);
    producer(0);
  }
  return {std::ranges::min(starts), busy_ns};
}

template <Task task>
void execute_range(auto &pool, uint64_t begin, uint64_t end) {
  if constexpr (requires { pool.template execute_range<task>(begin, end); }) {
    pool.template execute_range<task>(begin, end);
  } else {
    for (uint64_t id = begin; id < end; id++) pool.template execute<task>(as_arg(id));
  }
}

inline Padded<uint64_t> work_steps;

inline void working_task(void *arg) {
  compute(as_id(arg), work_steps.value);
  empty_task(arg);
}

// Of a hundred tasks one is a hundred times the size, nine are the size, and the rest are empty.
inline void mixed_task(void *arg) {
  const uint64_t place = as_id(arg) % 100;
  compute(place, work_steps.value * (place == 50 ? 100 : place % 10 == 0 ? 1 : 0));
  empty_task(arg);
}

template <class Pool, Task task>
void stream_of(const Command &command) {
  Pool pool(command);
  start_workers(pool);
  double submit_ns = 0, submitted = 0;
  const auto pass = [&](uint64_t count) {
    const Production production = produce(command.producers(), count,
                                          [&](uint64_t begin, uint64_t end) { execute_range<task>(pool, begin, end); });
    Tally::await(count);
    submit_ns += production.busy_ns;
    submitted += count;
    return now() - production.start;
  };
  report("ns", measure(command, pass, [&] { submit_ns = submitted = 0; }));
  report("submit_ns", submit_ns / submitted);
}

template <class Pool>
void stream(const Command &command) {
  work_steps.value = steps_lasting(command, command.number("work_ns", 0));
  if (command.has("mixed")) return stream_of<Pool, mixed_task>(command);
  if (command.has("work_ns")) return stream_of<Pool, working_task>(command);
  stream_of<Pool, empty_task>(command);
}

// The time from a burst's first submit until its last task has run; the gaps do not count.
template <class Pool>
void bursts(const Command &command) {
  Pool pool(command);
  start_workers(pool);
  const uint64_t size = command.count("size", 100);
  const uint64_t gap_ns = command.count("gap_ns", 200'000);
  const auto pause = [] {
    const uint64_t until = now() + 2'000;
    while (now() < until) std::this_thread::yield();
  };
  const auto pass = [&](uint64_t count) {
    uint64_t ns = 0;
    for (uint64_t i = 0; i < count; i++) {
      sleep_ns(gap_ns);
      ns += timed([&] {
        execute_range<empty_task>(pool, 0, size);
        Tally::await(size, pause);
      });
    }
    return ns;
  };
  report("ns", measure(command, pass) / size);
}

template <class Pool>
struct Tree {
  static inline Padded<Pool *> pool;
  static inline Padded<uint64_t> size;

  static void node(void *arg) {
    const uint64_t first_child = 2 * as_id(arg) + 1;
    execute_range<node>(*pool.value, first_child, std::min(first_child + 2, size.value));
    empty_task(arg);
  }
};

template <class Pool>
void tree(const Command &command) {
  Pool pool(command);
  start_workers(pool);
  Tree<Pool>::pool.value = &pool;
  const auto pass = [&](uint64_t count) {
    Tree<Pool>::size.value = count;
    return timed([&] {
      pool.template execute<Tree<Pool>::node>(as_arg(0));
      Tally::await(count);
    });
  };
  report("ns", measure(command, pass));
}

}  // namespace bench
