// Runs the workload named on the command line against one pool.
//
// An adapter has a constructor from a Command, and
//   template <Task task> void execute(void* arg);
// It gets more workloads by having more members, as the concepts below list; pools/ours.hpp has them all.
#pragma once

#include "workloads/footprint.hpp"
#include "workloads/latency.hpp"
#include "workloads/layers.hpp"
#include "workloads/throughput.hpp"

namespace bench {

template <class Pool>
concept HasCapacity = Pool::kHasCapacity;
template <class Pool>
concept HasFutures = requires { typename Pool::Future; };
template <class Pool>
concept HasForkJoin = requires(Pool pool) { pool.template fork_join<empty_task>(nullptr, nullptr); };
template <class Pool>
concept HasParallelFor = requires(Pool pool) { pool.template parallel_for<loop_body>(0); };
template <class Pool>
concept HasTimers = requires { typename Pool::Timer; };

template <class Pool>
int drive(const Command &command) {
  std::map<std::string, void (*)(const Command &)> workloads = {
      {"stream", stream<Pool>},         {"bursts", bursts<Pool>},   {"tree", tree<Pool>},
      {"round_trip", round_trip<Pool>}, {"paced", paced<Pool>},     {"submit_tail", submit_tail<Pool>},
      {"lifecycle", lifecycle<Pool>},   {"backlog", backlog<Pool>}, {"idle", idle<Pool>},
  };
  if constexpr (HasFutures<Pool>) workloads["futures"] = futures<Pool>;
  if constexpr (HasForkJoin<Pool>) workloads["fork_join"] = fork_join<Pool>;
  if constexpr (HasParallelFor<Pool>) workloads["parallel_for"] = parallel_for<Pool>;
  if constexpr (HasTimers<Pool>) workloads["timers"] = timers<Pool>;
  if (!workloads.contains(command.workload())) fail("this pool has no workload " + command.workload());
  if (command.has("capacity") && !HasCapacity<Pool>) fail("this pool has no bounded queue");
  if (!command.workers() || !command.producers()) fail("workers and producers must be at least 1");
  workloads.at(command.workload())(command);
  Tally::verify();
  return 0;
}

}  // namespace bench
