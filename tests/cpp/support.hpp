// Cases, checks, and callables that report what became of them.
#ifndef TESTS_CPP_SUPPORT_HPP
#define TESTS_CPP_SUPPORT_HPP

#include <atomic>
#include <condition_variable>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <tp_executor.hpp>

using namespace std::chrono_literals;

inline std::vector<std::pair<const char *, void (*)()>> cases;

#define TEST(name)                                                    \
  static void name();                                                 \
  static const auto name##_case = cases.emplace_back(#name, &(name)); \
  static void name()

inline void check(bool passed, const char *file, int line, const char *what) {
  if (passed) return;
  std::fprintf(stderr, "%s:%d: failed: %s\n", file, line, what);
  std::abort();
}

template <class Exception, class Action>
std::optional<Exception> thrown_by(Action action) {
  try {
    action();
  } catch (const Exception &exception) {
    return exception;
  }
  return std::nullopt;
}

template <class Action>
tp::Status status_of(Action action) {
  const auto error = thrown_by<tp::Error>(action);
  return error ? error->status() : tp::Status::ok;
}

#define CHECK(...) check(static_cast<bool>(__VA_ARGS__), __FILE__, __LINE__, #__VA_ARGS__)
#define CHECK_THROWS(Exception, ...) CHECK(thrown_by<Exception>([&] { static_cast<void>(__VA_ARGS__); }))
#define CHECK_STATUS(expected, ...) CHECK(status_of([&] { static_cast<void>(__VA_ARGS__); }) == tp::Status::expected)

struct Broken {};
inline void break_down() { throw Broken{}; }

class Gate {
 public:
  void open() {
    const std::lock_guard<std::mutex> lock(mutex_);
    open_ = true;
    opened_.notify_all();
  }

  void pass() {
    std::unique_lock<std::mutex> lock(mutex_);
    opened_.wait(lock, [&] { return open_; });
  }

 private:
  std::mutex mutex_;
  std::condition_variable opened_;
  bool open_ = false;
};

inline tp::Config threads(std::uint32_t count, std::uint64_t capacity = TP_UNBOUNDED,
                          tp::Policy policy = tp::Policy::abort) {
  tp::Config config;
  config.core_threads = count;
  config.queue_capacity = capacity;
  config.policy = policy;
  return config;
}

// A pool whose one worker is held at a gate.
class HeldPool : Gate, public tp::Executor {
 public:
  explicit HeldPool(tp::Config config = threads(1)) : Executor(std::move(config)) {
    execute([this] {
      arrived_.open();
      pass();
    });
    arrived_.pass();
  }
  ~HeldPool() {
    open();
    shutdown();
    await_termination();
  }

  using Gate::open;

  void drain() {
    open();
    wait_idle();
  }

 private:
  Gate arrived_;
};

// Makes move-only callables, and counts their runs and destructions.
class Ends {
  struct CountDestruction {
    void operator()(Ends *ends) const { ++ends->destroyed_; }
  };

 public:
  auto task() {
    return [ends = std::unique_ptr<Ends, CountDestruction>(this)] { return ++ends->ran_; };
  }

  bool are(int ran, int destroyed) const { return ran_ == ran && destroyed_ == destroyed; }

 private:
  std::atomic<int> ran_{0}, destroyed_{0};
};

#endif
