// What the pools are given to run.
#pragma once

#include "tally.hpp"

namespace bench {

using Task = void (*)(void *arg);
using Body = void (*)(size_t begin, size_t end, void *arg);

inline void *as_arg(uint64_t id) { return reinterpret_cast<void *>(id); }
inline uint64_t as_id(void *arg) { return reinterpret_cast<uint64_t>(arg); }

// A value that every task reads, kept off the cache lines that anything writes.
template <class T>
struct alignas(128) Padded {
  T value{};
};

// A chain of dependent steps. Unlike watching a clock, it makes no progress while its thread is preempted.
inline void compute(uint64_t state, uint64_t steps) {
  for (uint64_t i = 0; i < steps; i++) state = (state ^ (state >> 29)) * 0x9E3779B97F4A7C15 + 1;
  asm volatile("" : : "r"(state));
}

inline uint64_t steps_lasting(const Command &command, double ns) { return ns / command.number("step_ns", 1.5); }

inline void empty_task(void *arg) { Tally::add(as_id(arg)); }

// Starts the threads of a pool that starts them on demand.
void start_workers(auto &pool) {
  constexpr uint64_t kTasks = 256;
  for (uint64_t id = 0; id < kTasks; id++) pool.template execute<empty_task>(as_arg(id));
  Tally::await(kTasks);
}

}  // namespace bench
