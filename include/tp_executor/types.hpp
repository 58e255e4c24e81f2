// The C interface's enumerations, times and errors, in C++ terms.
#ifndef TP_EXECUTOR_TYPES_HPP
#define TP_EXECUTOR_TYPES_HPP

#include <chrono>
#include <cstdint>
#include <stdexcept>

#include "../tp_executor.h"

namespace tp {

enum class Status : tp_status_t {
  ok = TP_OK,
  rejected = TP_REJECTED,
  shut_down = TP_SHUT_DOWN,
  timed_out = TP_TIMED_OUT,
  cancelled = TP_CANCELLED,
  failed = TP_FAILED,
  interrupted = TP_INTERRUPTED,
  too_late = TP_TOO_LATE,
  empty = TP_EMPTY,
  invalid_argument = TP_INVALID_ARGUMENT,
  no_thread = TP_NO_THREAD,
  no_memory = TP_NO_MEMORY,
  would_deadlock = TP_WOULD_DEADLOCK,
  forked = TP_FORKED,
};

enum class Policy : std::int32_t {
  pool_default = TP_POLICY_DEFAULT,  // only as an answer of on_reject
  abort = TP_POLICY_ABORT,
  caller_runs = TP_POLICY_CALLER_RUNS,
  discard = TP_POLICY_DISCARD,
  discard_oldest = TP_POLICY_DISCARD_OLDEST,
  block = TP_POLICY_BLOCK,
};

enum class Growth : std::int32_t { queue_first = TP_GROWTH_QUEUE_FIRST, threads_first = TP_GROWTH_THREADS_FIRST };

enum class Priority : std::int32_t { low = TP_PRIORITY_LOW, normal = TP_PRIORITY_NORMAL, high = TP_PRIORITY_HIGH };

enum class State : std::int32_t {
  running = TP_STATE_RUNNING,
  shutdown = TP_STATE_SHUTDOWN,
  stop = TP_STATE_STOP,
  tidying = TP_STATE_TIDYING,
  terminated = TP_STATE_TERMINATED,
};

using Stats = tp_stats_t;

// Any std::chrono duration, rounded up to nanoseconds. Negative means zero, and too long means forever.
class Duration {
 public:
  constexpr Duration() = default;

  template <class Rep, class Period>
  constexpr Duration(std::chrono::duration<Rep, Period> time)
      : ns_(saturate(std::chrono::duration<long double, std::nano>(time).count())) {}

  constexpr std::uint64_t nanoseconds() const { return ns_; }

 private:
  static constexpr std::uint64_t saturate(long double ns) {
    if (!(ns > 0)) return 0;
    if (ns >= static_cast<long double>(INT64_MAX)) return TP_FOREVER;
    const auto whole = static_cast<std::uint64_t>(ns);
    return whole + (static_cast<long double>(whole) < ns);
  }

  std::uint64_t ns_ = 0;
};

inline constexpr Duration forever = std::chrono::nanoseconds::max();

class Error : public std::runtime_error {
 public:
  Error(Status status, const char *message, std::int32_t code = 0)
      : std::runtime_error(message), status_(status), code_(code) {}

  Status status() const noexcept { return status_; }
  // With Status::failed, what the task gave to this_task::fail.
  std::int32_t code() const noexcept { return code_; }

 private:
  Status status_;
  std::int32_t code_;
};

// The failure code that hooks see for a task that threw.
inline constexpr std::int32_t exception_code = -1;

namespace detail {

[[noreturn, gnu::cold, gnu::noinline]] inline void raise(tp_status_t status) {
  throw Error(Status(status), tp_last_error());
}

inline void check(tp_status_t status) {
  if (status != TP_OK) raise(status);
}

// For calls to which a timeout is an answer, not an error.
inline bool in_time(tp_status_t status) {
  if (status == TP_TIMED_OUT) return false;
  check(status);
  return true;
}

// Whether a wait saw its tasks end, well or badly.
inline bool ended(tp_status_t status) { return status == TP_FAILED || status == TP_CANCELLED || in_time(status); }

inline void check_outcome(tp_status_t status, std::int32_t code) {
  if (status != TP_OK) throw Error(Status(status), tp_status_str(status), code);
}

}  // namespace detail
}  // namespace tp

#endif
