// The random calls, and who may make which.
#ifndef TESTS_STRESS_ACTIONS_H
#define TESTS_STRESS_ACTIONS_H

#include "ledger.h"

// Each may do what those before it may.
typedef enum {
  BYSTANDER,  // the pool may have been freed: uses only the shared futures and groups
  IN_HOOK,    // never blocks, and never runs a task
  IN_TASK,    // waits without a timeout only for its own tasks
  ACTOR,      // waits for anything
} standing_t;

enum { MAX_DEPTH = 3 };

typedef struct {
  dice_t dice;
  standing_t standing;
  int actor;
  int depth;
} caller_t;

uint64_t random_repertoire(dice_t *dice);
// Makes one random call, or a short series of them.
void act(caller_t *caller);
uint64_t actions_done(void);
void print_action_counts(void);

// A timeout for something that other threads must bring about.
uint64_t patience_of(caller_t *caller);
// Fails unless the call gives one of the statuses, and yields it. MISCHIEF stands for those of is_mischief.
enum { MISCHIEF = -1 };
#define EXPECT(call, ...) \
  expect_at(__FILE__, __LINE__, #call, (call), (tp_status_t[]){__VA_ARGS__}, COUNT_OF(((tp_status_t[]){__VA_ARGS__})))
tp_status_t expect_at(const char *file, int line, const char *call, tp_status_t status, const tp_status_t *allowed,
                      size_t count);

// submits.c
job_t *new_job(caller_t *caller, kind_t kind);
void execute(caller_t *caller);
void execute_timed(caller_t *caller);
void execute_batch(caller_t *caller);
void execute_burst(caller_t *caller);
void run_parallel_for(caller_t *caller);

// futures.c
void submit_and_wait(caller_t *caller);
void submit_and_cancel_many(caller_t *caller);
void interrupt_a_sleeper(caller_t *caller);
void schedule_once(caller_t *caller);
void schedule_periodic(caller_t *caller);
void schedule_for_never(caller_t *caller);
void share_a_future(caller_t *caller);
void use_a_shared_future(caller_t *caller);
void settle_shared_futures(void);

// groups.c
void fork_and_join(caller_t *caller);
void cancel_a_group_of_sleepers(caller_t *caller);
void use_the_shared_group(caller_t *caller);
void use_the_collecting_group(caller_t *caller);
void settle_shared_groups(void);

// controls.c
uint64_t random_capacity(dice_t *dice);
uint64_t random_keep_alive(dice_t *dice);
tp_policy_t random_policy(dice_t *dice);
void resize(caller_t *caller);
void change_a_setting(caller_t *caller);
void prestart(caller_t *caller);
void pause_the_pool(void);
void pause_and_resume(caller_t *caller);
void read_stats(caller_t *caller);
void wait_for_the_pool(caller_t *caller);
void maybe_shut_down(caller_t *caller);
void shut_down(void);
void shut_down_now(caller_t *caller);

#endif
