// Calls that act on the innermost running task.
#ifndef TP_EXECUTOR_THIS_TASK_HPP
#define TP_EXECUTOR_THIS_TASK_HPP

#include <utility>

#include "types.hpp"

namespace tp::this_task {

inline bool interrupted() noexcept { return tp_interrupted(); }

// False as soon as the task is interrupted.
inline bool sleep_for(Duration time) noexcept { return tp_sleep(time.nanoseconds()) == TP_OK; }

// Fails the task with a nonzero code, without an exception.
inline void fail(std::int32_t code) noexcept { tp_fail(code); }

// While it lives, an interrupt calls `wake` on the interrupting thread. A task has one at a time.
template <class Wake>
class OnInterrupt {
 public:
  explicit OnInterrupt(Wake wake) : wake_(std::move(wake)) {
    tp_on_interrupt([](void *self) noexcept { static_cast<OnInterrupt *>(self)->wake_(); }, this);
  }
  OnInterrupt(const OnInterrupt &) = delete;
  OnInterrupt &operator=(const OnInterrupt &) = delete;
  ~OnInterrupt() { tp_on_interrupt(nullptr, nullptr); }

 private:
  Wake wake_;
};

}  // namespace tp::this_task

#endif
