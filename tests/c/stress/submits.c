// Plain tasks and parallel loops.
#include "stress.h"

job_t *new_job(caller_t *caller, kind_t kind) {
  dice_t *dice = &caller->dice;
  job_t *job = ledger_add();
  job->task = (tp_task_t){.run = run_job, .arg = job, .discard = discard_job};
  if (this_round.mixes_priorities) job->task.priority = TP_PRIORITY_LOW + (int32_t)below(dice, 3);
  job->kind = kind;
  job->dice = split(dice);
  job->depth = caller->depth;
  job->actor = caller->actor;
  job->code = one_in(dice, 16) ? 1 + (int32_t)below(dice, 100) : 0;
  job->last_run = 1;
  return job;
}

static void execute_job(job_t *job) {
  bool was_shut_down = tp_state(this_round.pool) >= TP_STATE_SHUTDOWN;
  tp_status_t status = EXPECT(tp_execute_task(this_round.pool, &job->task), TP_OK, TP_REJECTED, TP_SHUT_DOWN, MISCHIEF);
  if (was_shut_down) CHECK_JOB(job, status != TP_OK || PEEK(job->handed_back));
  record_verdict(job, status);
}

void execute(caller_t *caller) { execute_job(new_job(caller, PLAIN)); }

void execute_timed(caller_t *caller) {
  job_t *job = new_job(caller, PLAIN);
  uint64_t timeout = patience_of(caller), start = now_ns();
  tp_status_t status =
      EXPECT(tp_execute_timeout(this_round.pool, &job->task, timeout), TP_OK, TP_TIMED_OUT, TP_SHUT_DOWN, MISCHIEF);
  if (status == TP_TIMED_OUT) CHECK_JOB(job, now_ns() - start >= timeout);
  record_verdict(job, status);
}

void execute_batch(caller_t *caller) {
  tp_task_t tasks[40];
  size_t count = below(&caller->dice, caller->depth == 0 ? COUNT_OF(tasks) + 1 : 4), accepted;
  for (size_t i = 0; i < count; i++) tasks[i] = new_job(caller, PLAIN)->task;
  tp_status_t status =
      EXPECT(tp_execute_batch(this_round.pool, tasks, count, &accepted), TP_OK, TP_REJECTED, TP_SHUT_DOWN, MISCHIEF);
  CHECK_EQ(accepted == count, status == TP_OK);
  for (size_t i = 0; i < count; i++) record_verdict(tasks[i].arg, i < accepted ? TP_OK : status);
}

// Empty tasks, now and then enough of them to outgrow any fixed part of the queue.
void execute_burst(caller_t *caller) {
  int count = below(&caller->dice, one_in(&caller->dice, 50) ? 10000 : 100);
  for (int i = 0; i < count && ledger_has_room(MAX_JOBS / 2); i++) {
    job_t *job = new_job(caller, PLAIN);
    job->depth = MAX_DEPTH;
    execute_job(job);
  }
}

enum { MAX_INDICES = 200 };

typedef struct {
  int visits[MAX_INDICES];
  size_t fails_at;
} loop_t;

static void visit(size_t begin, size_t end, void *arg) {
  loop_t *loop = arg;
  CHECK(begin < end && end <= MAX_INDICES);
  dice_t dice = dice_from(this_round.seed + begin);
  if (one_in(&dice, 8)) dawdle(&dice);
  for (size_t i = begin; i < end; i++) loop->visits[i]++;
  if (begin <= loop->fails_at && loop->fails_at < end) tp_fail(1);
}

void run_parallel_for(caller_t *caller) {
  dice_t *dice = &caller->dice;
  loop_t loop = {.fails_at = below(dice, 4 * MAX_INDICES)};
  size_t end = below(dice, MAX_INDICES + 1), begin = below(dice, end + 1);
  bool fails = begin <= loop.fails_at && loop.fails_at < end;
  tp_status_t status = tp_parallel_for(this_round.pool, begin, end, below(dice, 10), visit, &loop);
  if (EXPECT(status, fails ? TP_FAILED : TP_OK, MISCHIEF) == TP_NO_MEMORY) end = begin;
  for (size_t i = 0; i < MAX_INDICES; i++) {
    int wanted = begin <= i && i < end;
    CHECK(loop.visits[i] == wanted || (fails && loop.visits[i] == 0));
  }
}
