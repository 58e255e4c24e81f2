// Taskflow's Executor.
#include <taskflow/taskflow.hpp>

// After taskflow.hpp, which it needs.
#include <taskflow/algorithm/for_each.hpp>

#include "../driver.hpp"

using namespace bench;

class Taskflow {
 public:
  using Future = std::future<void>;

  explicit Taskflow(const Command &command) : executor_(command.workers()) {}

  template <Task task>
  void execute(void *arg) {
    executor_.silent_async([arg] { task(arg); });
  }

  template <Task task>
  Future submit(void *arg) {
    return executor_.async([arg] { task(arg); });
  }

  void wait(Future &future) { future.get(); }

  template <Task task>
  void invoke(void *arg) {
    submit<task>(arg).get();
  }

  template <Task task>
  void fork_join(void *forked, void *own) {
    tf::TaskGroup group = executor_.task_group();
    group.silent_async([forked] { task(forked); });
    task(own);
    group.corun();
  }

  template <Body body>
  void parallel_for(size_t size) {
    using Range = tf::IndexRange<size_t>;
    tf::Taskflow flow;
    flow.for_each_by_index(Range(0, size, 1), [](Range range) { body(range.begin(), range.end(), nullptr); });
    executor_.run(flow).get();
  }

 private:
  tf::Executor executor_;
};

int main(int argc, char **argv) { return drive<Taskflow>(Command(argc, argv)); }
