// folly's CPUThreadPoolExecutor.
#include <folly/executors/CPUThreadPoolExecutor.h>
#include <folly/executors/task_queue/LifoSemMPMCQueue.h>
#include <folly/futures/Future.h>

#include "../driver.hpp"

using namespace bench;

class Folly {
 public:
  static constexpr bool kHasCapacity = true;
  using Future = folly::Future<folly::Unit>;

  explicit Folly(const Command &command)
      : run_inline_at_(command.has("caller_runs") ? command.count("capacity", 0) : 0),
        pool_(std::pair<size_t, size_t>(command.workers(), command.workers()), queue(command)) {}

  template <Task task>
  void execute(void *arg) {
    // folly has no caller-runs policy, and catching its QueueFullException would cost microseconds.
    if (run_inline_at_ && pool_.getTaskQueueSize() >= run_inline_at_) return task(arg);
    pool_.add([arg] { task(arg); });
  }

  template <Task task>
  Future submit(void *arg) {
    return folly::via(&pool_, [arg] { task(arg); });
  }

  void wait(Future &future) { std::move(future).get(); }

 private:
  using Pool = folly::CPUThreadPoolExecutor;

  static std::unique_ptr<folly::BlockingQueue<Pool::CPUTask>> queue(const Command &command) {
    if (!command.has("capacity")) return Pool::makeDefaultQueue();
    using Bounded = folly::LifoSemMPMCQueue<Pool::CPUTask, folly::QueueBehaviorIfFull::BLOCK>;
    return std::make_unique<Bounded>(command.count("capacity", 0));
  }

  const size_t run_inline_at_;
  Pool pool_;
};

int main(int argc, char **argv) { return drive<Folly>(Command(argc, argv)); }
