// Proof that every task ran, without a cache line that tasks share.
#pragma once

#include <atomic>
#include <deque>
#include <mutex>

#include "timing.hpp"

namespace bench {

class Tally {
 public:
  // Called by a task: the ids begin..end have run.
  static void add(uint64_t begin, uint64_t end) { record(end - begin, sum_below(end) - sum_below(begin)); }
  static void add(uint64_t id) { record(1, id); }

  // The ids 0..count are due to run once more.
  static void expect(uint64_t count) {
    expected_count_ += count;
    expected_sum_ += sum_below(count);
  }

  // Polls rarely, since each look takes the workers' counters out of their caches.
  static void await(uint64_t count) {
    await(count, [] { sleep_ns(50'000); });
  }

  static void await(uint64_t count, auto pause) {
    expect(count);
    while (total(&Slot::count) < expected_count_) pause();
    verify();
  }

  static void verify() {
    const uint64_t count = total(&Slot::count);
    if (count != expected_count_) fail(std::to_string(count) + " tasks ran, not " + std::to_string(expected_count_));
    if (total(&Slot::sum) != expected_sum_) fail("a task ran in place of another");
  }

 private:
  struct alignas(128) Slot {
    std::atomic<uint64_t> count, sum;
  };

  // A thread that ends leaves its slot, counts included, to the next.
  struct Lease {
    Lease() {
      const std::lock_guard lock(mutex_);
      if (vacant_.empty()) vacant_.push_back(&slots_.emplace_back());
      mine_ = vacant_.back();
      vacant_.pop_back();
    }
    ~Lease() {
      const std::lock_guard lock(mutex_);
      vacant_.push_back(mine_);
    }
  };

  [[gnu::noinline]] static void lease_slot() { thread_local Lease lease; }

  static void record(uint64_t count, uint64_t sum) {
    if (!mine_) lease_slot();
    Slot &slot = *mine_;
    slot.sum.store(slot.sum.load(std::memory_order_relaxed) + sum, std::memory_order_relaxed);
    slot.count.store(slot.count.load(std::memory_order_relaxed) + count, std::memory_order_release);
  }

  static uint64_t total(std::atomic<uint64_t> Slot::*counter) {
    const std::lock_guard lock(mutex_);
    uint64_t result = 0;
    for (const Slot &slot : slots_) result += (slot.*counter).load(std::memory_order_acquire);
    return result;
  }

  static uint64_t sum_below(uint64_t end) { return end * (end - 1) / 2; }

  static inline std::mutex mutex_;
  // Never destroyed: some pools' threads outlive main.
  static inline std::deque<Slot> &slots_ = *new std::deque<Slot>;
  static inline std::vector<Slot *> &vacant_ = *new std::vector<Slot *>;
  static inline thread_local Slot *mine_ = nullptr;
  static inline uint64_t expected_count_ = 0, expected_sum_ = 0;
};

}  // namespace bench
