// The starting points that many cases share.
#ifndef TESTS_FIXTURES_H
#define TESTS_FIXTURES_H

#include "blocked_call.h"
#include "harness.h"
#include "journal.h"
#include "rest.h"

// Every policy that a pool can have.
extern const tp_policy_t POOL_POLICIES[5];

// One worker, held at the gate, in front of an empty queue.
tp_executor_t *held_pool(gate_t *gate, uint64_t queue_capacity, tp_policy_t policy);
// Opens the gate, then finish_pool.
void open_and_finish(gate_t *gate, tp_executor_t *pool);

void execute_times(tp_executor_t *pool, const tp_task_t *task, long count);
tp_future_t *future_of(tp_executor_t *pool, const tp_task_t *task);
tp_future_t *timer_of(tp_executor_t *pool, const tp_task_t *task, uint64_t delay_ns);
tp_group_t *group_of(tp_executor_t *pool, uint32_t flags);
// Waits for the future, frees it, and returns how it ended.
tp_status_t outcome_of(tp_future_t *future);
void run_on_worker(tp_executor_t *pool, tp_task_fn run, void *arg);

// A task that fails the test unless its thread gets the numbers 0, 1, 2... in order.
void expect_turn(void *number);

// A seeded sequence of numbers below `bound`.
uint32_t random_below(uint64_t *state, uint32_t bound);

// Checks that a call with this timeout returns TP_TIMED_OUT, and not early.
#define CHECK_TIMES_OUT(call, timeout_ns)    \
  do {                                       \
    uint64_t began_ = now_ns();              \
    CHECK_STATUS(call, TP_TIMED_OUT);        \
    CHECK_GE(now_ns() - began_, timeout_ns); \
  } while (0)

#endif
