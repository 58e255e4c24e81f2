// oneTBB: a task_arena, with enqueue, task_group and parallel_for.
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include "../driver.hpp"

using namespace bench;

class Tbb {
 public:
  explicit Tbb(const Command &command) : arena_(command.workers(), caller_works(command) ? 1 : 0) {}

  template <Task task>
  void execute(void *arg) {
    arena_.enqueue([arg] { task(arg); });
  }

  template <Task task>
  void invoke(void *arg) {
    arena_.execute([arg] { task(arg); });
  }

  template <Task task>
  void fork_join(void *forked, void *own) {
    tbb::task_group group;
    group.run([forked] { task(forked); });
    task(own);
    group.wait();
  }

  template <Body body>
  void parallel_for(size_t size) {
    using Range = tbb::blocked_range<size_t>;
    arena_.execute([size] {
      tbb::parallel_for(Range(0, size), [](const Range &range) { body(range.begin(), range.end(), nullptr); });
    });
  }

 private:
  // There the calling thread takes one of the arena's places, as it does by default.
  static bool caller_works(const Command &command) {
    return command.workload() == "fork_join" || command.workload() == "parallel_for";
  }

  tbb::task_arena arena_;
};

int main(int argc, char **argv) {
  const Command command(argc, argv);
  // Otherwise oneTBB starts one worker fewer than there are CPUs, whatever the arena asks for.
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, command.workers() + 1);
  return drive<Tbb>(command);
}
