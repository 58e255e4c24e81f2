// What the machine itself charges, with no pool.
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "driver.hpp"

using namespace bench;

namespace {

// The least that a pool could be: one producer, one worker that never sleeps, and a ring between them.
class BareRing {
 public:
  explicit BareRing(const Command &) {}

  template <Task task>
  void execute(void *arg) {
    const uint64_t place = written_.value;
    if (place - seen_read_.value == kSize) {
      spin_until([&] { return place - (seen_read_.value = read_.value.load(std::memory_order_acquire)) < kSize; });
    }
    Slot &slot = slots_[place % kSize];
    slot.task = task;
    slot.arg = arg;
    slot.stamp.store(++written_.value, std::memory_order_release);
  }

 private:
  static constexpr uint64_t kSize = 4096;

  struct Slot {
    std::atomic<uint64_t> stamp;
    Task task;
    void *arg;
  };

  void work(std::stop_token stop) {
    for (uint64_t place = 0;; place++) {
      Slot &slot = slots_[place % kSize];
      spin_until([&] { return slot.stamp.load(std::memory_order_acquire) > place || stop.stop_requested(); });
      if (stop.stop_requested()) return;
      slot.task(slot.arg);
      if (place % 256 == 0) read_.value.store(place, std::memory_order_release);
    }
  }

  Slot slots_[kSize] = {};
  Padded<uint64_t> written_, seen_read_;
  Padded<std::atomic<uint64_t>> read_;
  std::jthread worker_{[this](std::stop_token stop) { work(stop); }};
};

// A thread that sleeps on a futex until it is handed a task.
class BareFutex {
 public:
  explicit BareFutex(const Command &) {}
  ~BareFutex() { hand(nullptr, nullptr); }

  template <Task task>
  void execute(void *arg) {
    hand(task, arg);
  }

 private:
  void hand(Task task, void *arg) {
    spin_until([&] { return !full_; });
    task_ = task;
    arg_ = arg;
    full_ = 1;
    syscall(SYS_futex, &full_, FUTEX_WAKE_PRIVATE, 1);
  }

  void work() {
    for (;; full_ = 0) {
      while (!full_) syscall(SYS_futex, &full_, FUTEX_WAIT_PRIVATE, 0, nullptr);
      if (!task_) return;
      task_(arg_);
    }
  }

  Task task_;
  void *arg_;
  std::atomic<uint32_t> full_ = 0;
  std::jthread worker_{[this] { work(); }};
};

void cache_line(const Command &command) {
  Padded<std::atomic<bool>> ball;
  const std::jthread partner([&](std::stop_token stop) {
    while (!stop.stop_requested()) {
      if (ball.value.load(std::memory_order_acquire)) ball.value.store(false, std::memory_order_release);
    }
  });
  const auto there_and_back = [&](uint64_t) {
    ball.value.store(true, std::memory_order_release);
    spin_until([&] { return !ball.value.load(std::memory_order_acquire); });
  };
  report("ns", measure_each(command, there_and_back));
}

void instructions(const Command &command) {
  std::atomic<uint64_t> counter = 0;
  report("atomic_ns", measure_each(command, [&](uint64_t) { counter++; }));
  report("clock_ns", measure_each(command, [](uint64_t) { now(); }));
  report("step_ns", measure_each(command, [](uint64_t seed) { compute(seed, 10'000); }) / 10'000);
}

}  // namespace

int main(int argc, char **argv) {
  const Command command(argc, argv);
  const std::map<std::string, void (*)(const Command &)> workloads = {
      {"ring", stream<BareRing>},
      {"futex", paced<BareFutex>},
      {"cache_line", cache_line},
      {"instructions", instructions},
  };
  if (!workloads.contains(command.workload())) fail("the workloads are ring, futex, cache_line and instructions");
  if (command.producers() != 1) fail("there is one producer");
  workloads.at(command.workload())(command);
}
