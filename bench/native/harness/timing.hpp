// Clocks, waits, and the loop that fits passes into a time budget.
#pragma once

#include <time.h>

#include <algorithm>
#include <chrono>
#include <thread>
#include <vector>

#include "command.hpp"

namespace bench {

inline uint64_t now(clockid_t clock = CLOCK_MONOTONIC) {
  timespec time;
  clock_gettime(clock, &time);
  return time.tv_sec * 1'000'000'000ull + time.tv_nsec;
}

inline void sleep_ns(uint64_t ns) { std::this_thread::sleep_for(std::chrono::nanoseconds(ns)); }

inline void spin_until(auto done) {
  // The awaited thread may need this very CPU.
  for (unsigned spins = 0; !done(); spins++) {
    if (spins > 10'000) std::this_thread::yield();
  }
}

inline uint64_t timed(auto action) {
  const uint64_t start = now();
  action();
  return now() - start;
}

inline double percentile(std::vector<uint64_t> &samples, double fraction) {
  const auto nth = samples.begin() + static_cast<size_t>(fraction * (samples.size() - 1));
  std::nth_element(samples.begin(), nth, samples.end());
  return *nth;
}

// pass(count) does count operations and returns the nanoseconds that they took. Returns nanoseconds an operation.
double measure(const Command &command, auto pass, auto after_warm_up) {
  const double budget = command.budget_ns();
  const double most = command.tasks();
  double count = 1;
  double total_ns = 0, total_count = 0;
  // Returns whether the next pass is much longer.
  const auto run_pass = [&] {
    const uint64_t whole = count;
    const uint64_t elapsed = timed([&] { total_ns += pass(whole); });
    total_count += whole;
    count = std::max(1.0, std::min(most, whole * std::clamp(budget / 3 / elapsed, 0.5, 8.0)));
    return count >= 2 * whole;
  };
  // Short passes would measure the cost of starting and ending one, so the warm-up outlasts them.
  uint64_t end = now() + budget / 3;
  while (run_pass() || now() < end) continue;
  after_warm_up();
  total_ns = total_count = 0;
  end = now() + budget;
  do {
    run_pass();
  } while (now() < end);
  return total_ns / total_count;
}

double measure(const Command &command, auto pass) {
  return measure(command, pass, [] {});
}

// The same, for an operation that is over when operation(i) returns.
double measure_each(const Command &command, auto operation) {
  return measure(command, [&](uint64_t count) {
    return timed([&] {
      for (uint64_t i = 0; i < count; i++) operation(i);
    });
  });
}

}  // namespace bench
