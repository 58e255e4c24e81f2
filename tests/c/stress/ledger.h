// A record of every task of the round, kept apart from the library's own, and the promises checked against it.
#ifndef TESTS_STRESS_LEDGER_H
#define TESTS_STRESS_LEDGER_H

#include <stdatomic.h>

#include "dice.h"

typedef enum { PLAIN, TRACKED, TIMER, PERIODIC } kind_t;  // TRACKED: with a future or a group
typedef enum { UNANSWERED, ACCEPTED, REFUSED } verdict_t;

typedef struct {
  // These are not atomic, so that ThreadSanitizer checks the orderings that the library promises for them.
  tp_task_t task;
  kind_t kind;
  dice_t dice;
  int depth;          // how many tasks deep its submitter was
  int actor;          // the actor that submitted it itself, or NOBODY
  int32_t code;       // what it fails with, or 0; a periodic task does so on its last run
  int last_run;       // of a periodic task
  bool sleeps;        // until it is interrupted
  bool frees_pool;    // as its only act
  uint64_t due_ns;    // the earliest its next run may start
  uint64_t every_ns;  // the period or the gap
  bool fixed_delay;
  int touches;  // written by its callbacks, and read by whoever waited for it

  _Atomic verdict_t verdict;
  atomic_int started, finished, before_hooks, after_hooks, discard_hooks, discards, handed_back, collected;
} job_t;

enum { NOBODY = -1, MAX_ACTORS = 4, MAX_JOBS = 1 << 16 };

void ledger_clear(void);
bool ledger_has_room(int jobs);
job_t *ledger_add(void);

// Promise 1: notes the answer to a submit, and returns whether the task was accepted.
bool record_verdict(job_t *job, tp_status_t status);
// Promise 2: for tasks that are known to leave the queue one at a time.
typedef struct {
  const job_t *latest[MAX_ACTORS][3];
} order_t;
void check_in_order(order_t *order, const job_t *job);
// Promise 3: once a wait has returned, every callback of the task has.
void check_settled(const job_t *job);
// The same, and the status and code that the wait gave must tell what happened.
void check_result(const job_t *job, tp_status_t status, int32_t code);

// Once the pool has gone: each accepted task ended exactly once, and no other was touched. Returns how many there were.
int ledger_audit(void);
// Once it has terminated: its totals are the ledger's.
void check_totals(const tp_stats_t *stats);
void print_unfinished_jobs(void);

#define CHECK_JOB(job, condition) ((condition) ? (void)0 : (print_job(job), FAIL("%s is false", #condition)))
void print_job(const job_t *job);

#endif
