#include "stress.h"

// Several threads may find room at once, and each may then add a burst.
static job_t jobs[2 * MAX_JOBS];
static atomic_int job_count;

#define FOR_EACH_JOB(job) for (const job_t *job = jobs; job < jobs + PEEK(job_count); job++)

void ledger_clear(void) { POKE(job_count, 0); }

bool ledger_has_room(int wanted) { return PEEK(job_count) + wanted <= MAX_JOBS; }

job_t *ledger_add(void) {
  int index = BUMP(job_count);
  CHECK_LT(index, COUNT_OF(jobs));
  return memset(&jobs[index], 0, sizeof(job_t));
}

bool record_verdict(job_t *job, tp_status_t status) {
  POKE(job->verdict, status == TP_OK ? ACCEPTED : REFUSED);
  if (status == TP_SHUT_DOWN) CHECK_JOB(job, PEEK(this_round.shutdown_begun));
  return status == TP_OK;
}

// One actor's tasks are accepted in the order of their records. A waiting worker may run a tracked one out of turn.
void check_in_order(order_t *order, const job_t *job) {
  if (job->kind != PLAIN || job->actor == NOBODY) return;
  const job_t **latest = &order->latest[job->actor][job->task.priority - TP_PRIORITY_LOW];
  CHECK_JOB(job, *latest == NULL || *latest < job);
  *latest = job;
}

static int endings_of(const job_t *job) {
  return (job->kind == PERIODIC ? 0 : PEEK(job->finished)) + PEEK(job->discards) + PEEK(job->handed_back);
}

void check_settled(const job_t *job) {
  CHECK_JOB(job, endings_of(job) == 1);
  CHECK_JOB(job, PEEK(job->started) == PEEK(job->finished));
  CHECK_JOB(job, PEEK(job->before_hooks) == PEEK(job->after_hooks));
  CHECK_JOB(job, PEEK(job->before_hooks) <= PEEK(job->started));
  CHECK_JOB(job, PEEK(job->discard_hooks) == (this_round.config.on_discard ? PEEK(job->discards) : 0));
  CHECK_JOB(job, job->touches == PEEK(job->finished) + PEEK(job->discards) + PEEK(job->handed_back));
}

static bool has_failed(const job_t *job) { return job->code != 0 && PEEK(job->finished) == job->last_run; }

void check_result(const job_t *job, tp_status_t status, int32_t code) {
  check_settled(job);
  tp_status_t expected = has_failed(job) ? TP_FAILED : PEEK(job->discards) ? TP_CANCELLED : TP_OK;
  CHECK_JOB(job, status == expected);
  CHECK_JOB(job, code == (has_failed(job) ? job->code : 0));
}

int ledger_audit(void) {
  FOR_EACH_JOB(job) {
    if (PEEK(job->verdict) == ACCEPTED) {
      check_settled(job);
      CHECK_JOB(job, job->kind == PLAIN || PEEK(job->handed_back) == 0);
    } else {
      CHECK_JOB(job, PEEK(job->verdict) == REFUSED);
      CHECK_JOB(job, job->touches + PEEK(job->before_hooks) + PEEK(job->discard_hooks) + PEEK(job->collected) == 0);
    }
  }
  return PEEK(job_count);
}

void check_totals(const tp_stats_t *stats) {
  tp_stats_t ledger = {0};
  FOR_EACH_JOB(job) {
    bool periodic = job->kind == PERIODIC;
    ledger.accepted += PEEK(job->verdict) == ACCEPTED;
    ledger.periodic_runs += periodic ? PEEK(job->finished) : 0;
    ledger.completed += periodic ? 0 : PEEK(job->finished);
    ledger.caller_ran += periodic ? 0 : PEEK(job->finished) - PEEK(job->before_hooks);
    ledger.discarded += PEEK(job->discards);
    ledger.handed_back += PEEK(job->handed_back);
    ledger.failed += has_failed(job);
  }
  CHECK_EQ(stats->queued + stats->timers_pending + stats->active_threads + stats->threads, 0);
  CHECK_EQ(stats->accepted, stats->completed + stats->caller_ran + stats->discarded + stats->handed_back);
  CHECK_EQ(stats->accepted, ledger.accepted);
  CHECK_EQ(stats->completed + stats->caller_ran, ledger.completed);
  CHECK_EQ(stats->discarded, ledger.discarded);
  CHECK_EQ(stats->handed_back, ledger.handed_back);
  CHECK_EQ(stats->periodic_runs, ledger.periodic_runs);
  CHECK_EQ(stats->failed, ledger.failed);
  // Only the hooks tell a task that its submitter ran from one that a worker did.
  if (this_round.config.before_task) CHECK_EQ(stats->caller_ran, ledger.caller_ran);
}

void print_job(const job_t *job) {
  static const char *const kinds[] = {"plain", "tracked", "timer", "periodic"};
  static const char *const verdicts[] = {"unanswered", "accepted", "refused"};
  fprintf(stderr,
          "job %td (%s, %s, priority %d, depth %d, actor %d%s): started %d, finished %d, hooks %d/%d, discards %d/%d, "
          "handed back %d\n",
          job - jobs, kinds[job->kind], verdicts[PEEK(job->verdict)], job->task.priority, job->depth, job->actor,
          job->sleeps ? ", sleeps" : "", PEEK(job->started), PEEK(job->finished), PEEK(job->before_hooks),
          PEEK(job->after_hooks), PEEK(job->discard_hooks), PEEK(job->discards), PEEK(job->handed_back));
}

void print_unfinished_jobs(void) {
  int printed = 0;
  FOR_EACH_JOB(job) {
    if (PEEK(job->verdict) != REFUSED && endings_of(job) == 0 && printed++ < 20) print_job(job);
  }
  fprintf(stderr, "%d of %d jobs are unfinished\n", printed, PEEK(job_count));
}
