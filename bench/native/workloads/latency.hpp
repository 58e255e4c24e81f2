// How long one task, or one submit, takes.
#pragma once

#include "throughput.hpp"

namespace bench {

inline Padded<std::atomic<uint64_t>> reply;

inline void reply_with_id(void *arg) { reply.value.store(as_id(arg), std::memory_order_release); }

template <class Pool>
void round_trip(const Command &command) {
  Pool pool(command);
  start_workers(pool);
  uint64_t id = 0;
  const auto trip = [&](uint64_t) {
    pool.template execute<reply_with_id>(as_arg(++id));
    spin_until([&] { return reply.value.load(std::memory_order_acquire) == id; });
  };
  report("ns", measure_each(command, trip));
}

inline void reply_with_time(void *) { reply.value.store(now(), std::memory_order_release); }

inline uint64_t other_threads_cpu_ns() { return now(CLOCK_PROCESS_CPUTIME_ID) - now(CLOCK_THREAD_CPUTIME_ID); }

// One task every period_ns, or as soon as the one before has started. The submitter keeps time by spinning, so its
// CPU counts only inside submits.
template <class Pool>
void paced(const Command &command) {
  Pool pool(command);
  start_workers(pool);
  const uint64_t period_ns = command.count("period_ns", 1'000'000);
  std::vector<uint64_t> delays;
  uint64_t submit_ns = 0;
  const auto run_for = [&](double duration) {
    delays.clear();
    submit_ns = 0;
    const uint64_t end = now() + duration;
    uint64_t submitted;
    do {
      reply.value.store(0, std::memory_order_relaxed);
      submitted = now();
      pool.template execute<reply_with_time>(nullptr);
      submit_ns += now() - submitted;
      spin_until([] { return reply.value.load(std::memory_order_acquire) != 0; });
      delays.push_back(reply.value - submitted);
      while (now() < submitted + period_ns) continue;
    } while (submitted < end);
  };
  run_for(command.budget_ns() / 10);
  const uint64_t cpu_before = other_threads_cpu_ns();
  run_for(command.budget_ns());
  report("cpu_ns", static_cast<double>(other_threads_cpu_ns() - cpu_before + submit_ns) / delays.size());
  report("p50_ns", percentile(delays, 0.5));
  report("p99_ns", percentile(delays, 0.99));
}

template <class Pool>
void submit_tail(const Command &command) {
  Pool pool(command);
  start_workers(pool);
  std::vector<uint64_t> samples;
  const auto pass = [&](uint64_t count) {
    samples.resize(samples.size() + count);
    uint64_t *const fresh = &samples[samples.size() - count];
    const Production production = produce(command.producers(), count, [&](uint64_t begin, uint64_t end) {
      for (uint64_t id = begin; id < end; id++) {
        fresh[id] = timed([&] { pool.template execute<empty_task>(as_arg(id)); });
      }
    });
    Tally::await(count);
    return production.busy_ns;
  };
  measure(command, pass, [&] { samples.clear(); });
  report("p999_ns", percentile(samples, 0.999));
}

}  // namespace bench
