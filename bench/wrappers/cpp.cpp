// tp_executor through the C++ wrapper, with a callable that fits in a pointer.
#include <tp_executor.hpp>

#include "../native/driver.hpp"

using namespace bench;

class Wrapper {
 public:
  static constexpr bool kHasCapacity = false;

  explicit Wrapper(const Command &command) : pool_(config(command)) {}

  template <Task task>
  void execute(void *arg) {
    pool_.execute([arg] { task(arg); });
  }

 private:
  static tp::Config config(const Command &command) {
    tp::Config config;
    config.core_threads = config.max_threads = command.workers();
    return config;
  }

  tp::Executor pool_;
};

int main(int argc, char **argv) { return drive<Wrapper>(Command(argc, argv)); }
