// The driver of tp_executor, and the other ways of using it that a workload can name.
#include "ours.hpp"

#include "../driver.hpp"

using namespace bench;

class ThroughGroup : public Ours {
 public:
  using Ours::Ours;
  ~ThroughGroup() { tp_group_free(group_); }

  template <Task task>
  void execute(void *arg) {
    add_to(group_, task, arg);
  }

 private:
  tp_group_t *group_ = new_group();
};

class InBatches : public Ours {
 public:
  using Ours::Ours;

  template <Task task>
  void execute_range(uint64_t begin, uint64_t end) {
    while (begin < end) {
      tp_task_t batch[256];
      size_t size = 0, accepted;
      while (size < std::size(batch) && begin < end) batch[size++] = describe(task, as_arg(begin++));
      check(tp_execute_batch(pool_, batch, size, &accepted));
    }
  }
};

class WithPriorities : public Ours {
 public:
  using Ours::Ours;

  template <Task task>
  void execute(void *arg) {
    const tp_task_t job = describe(task, arg, TP_PRIORITY_LOW + static_cast<int32_t>(as_id(arg) % 3));
    check(tp_execute_task(pool_, &job));
  }
};

class Polled : public Ours {
 public:
  using Ours::Ours;

 private:
  std::jthread poller_{[this](std::stop_token stop) {
    while (!stop.stop_requested()) {
      tp_stats_t stats;
      check(tp_get_stats(pool_, &stats, sizeof stats));
      sleep_ns(1'000'000);
    }
  }};
};

int main(int argc, char **argv) {
  const Command command(argc, argv);
  if (!command.has("via")) return drive<Ours>(command);
  const std::map<std::string, void (*)(const Command &)> streams = {
      {"group", stream<ThroughGroup>},
      {"batch", stream<InBatches>},
      {"priorities", stream<WithPriorities>},
      {"polled", stream<Polled>},
  };
  if (command.workload() != "stream" || !streams.contains(command.text("via"))) {
    fail("via is for stream, and is group, batch, priorities or polled");
  }
  streams.at(command.text("via"))(command);
  Tally::verify();
}
