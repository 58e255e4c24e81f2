#include "stress.h"

// How many tasks are running on this thread, one inside another, and how many callbacks are making calls.
static _Thread_local int tasks_entered, callbacks_entered;

static void make_calls(caller_t caller, int count) {
  if (caller.depth > MAX_DEPTH || callbacks_entered > 2 * MAX_DEPTH) return;
  // One word holds the count and the flag, so that relaxed operations agree on which came first.
  if (BUMP(this_round.callbacks_acting) < CALM) {
    callbacks_entered++;
    while (count-- > 0) act(&caller);
    callbacks_entered--;
  }
  atomic_fetch_sub_explicit(&this_round.callbacks_acting, 1, memory_order_relaxed);
}

static void maybe_call_from_hook(dice_t *dice, int depth) {
  if (!one_in(dice, 4 * this_round.nesting_odds)) return;
  make_calls((caller_t){.dice = split(dice), .standing = IN_HOOK, .actor = NOBODY, .depth = depth + 1}, 1);
}

static void check_not_terminated(void) { CHECK_EQ(PEEK(this_round.terminations), 0); }

static void count_wake(void *wakes) { ++*(int *)wakes; }

static void sleep_until_interrupted(void) {
  int wakes = 0;
  tp_on_interrupt(count_wake, &wakes);
  CHECK_STATUS(tp_sleep(TP_FOREVER), TP_INTERRUPTED);
  CHECK(tp_interrupted());
  tp_on_interrupt(NULL, NULL);
  CHECK_LE(wakes, 1);
}

static void keep_time(job_t *job) {
  CHECK_JOB(job, now_ns() >= job->due_ns);
  job->due_ns = (job->fixed_delay ? now_ns() : job->due_ns) + job->every_ns;
}

static void do_work(job_t *job) {
  if (one_in(&job->dice, 16)) EXPECT(tp_sleep(short_time(&job->dice)), TP_OK, TP_INTERRUPTED);
  if (!one_in(&job->dice, this_round.nesting_odds)) return;
  caller_t caller = {.dice = split(&job->dice), .standing = IN_TASK, .actor = NOBODY, .depth = job->depth + 1};
  make_calls(caller, 1 + below(&job->dice, 2));
}

void run_job(void *arg) {
  job_t *job = arg;
  int run = BUMP(job->started) + 1;
  CHECK_JOB(job, run == PEEK(job->finished) + 1 && run <= job->last_run);
  CHECK_JOB(job, PEEK(job->verdict) != REFUSED && PEEK(job->discards) + PEEK(job->handed_back) == 0);
  int32_t worker = tp_worker_index(this_round.pool);
  CHECK_LT(worker, this_round.worker_limit);
  if (this_round.worker_limit == 1 && worker == 0 && tasks_entered == 0) check_in_order(&this_round.order_of_runs, job);
  if (job->kind == TIMER || job->kind == PERIODIC) keep_time(job);
  // Nothing can cancel a plain task, so an interrupt meant for another has leaked.
  if (job->kind == PLAIN && tp_interrupted()) CHECK_JOB(job, PEEK(this_round.shutdown_begun));
  // Before its own calls, which must not disturb the code.
  if (job->code && run == job->last_run) tp_fail(job->code);

  tasks_entered++;
  if (job->sleeps) {
    sleep_until_interrupted();
  } else if (job->frees_pool) {
    free_the_pool();
  } else if (job->depth < MAX_DEPTH) {
    do_work(job);
  }
  tasks_entered--;
  if (worker >= 0) check_not_terminated();
  job->touches++;
  BUMP(job->finished);
}

void discard_job(void *arg) {
  job_t *job = arg;
  CHECK_JOB(job, PEEK(job->started) == PEEK(job->finished));
  CHECK_JOB(job, PEEK(job->discard_hooks) == (this_round.config.on_discard != NULL));
  if (job->frees_pool) {
    free_the_pool();
  } else {
    maybe_call_from_hook(&job->dice, job->depth);
  }
  check_not_terminated();
  job->touches++;
  BUMP(job->discards);
}

static job_t *job_of(const tp_task_t *task) {
  job_t *job = task->arg;
  CHECK(task->run == run_job && task->discard == discard_job);
  CHECK_JOB(job, task->priority == job->task.priority);
  return job;
}

static void keep(job_t *job) {
  job->touches++;
  BUMP(job->handed_back);
}

void take_job(const tp_task_t *task, void *user) {
  hand_back_t *so_far = user;
  job_t *job = job_of(task);
  CHECK_JOB(job, task->priority <= so_far->priority);
  so_far->priority = task->priority;
  check_in_order(&so_far->order, job);
  maybe_call_from_hook(&job->dice, job->depth);
  check_not_terminated();
  keep(job);
}

static tp_policy_t on_reject(tp_executor_t *pool, const tp_task_t *task, tp_status_t why, void *user) {
  job_t *job = job_of(task);
  CHECK_JOB(job, pool == this_round.pool && user == &this_round && job->kind == PLAIN);
  EXPECT(why, TP_REJECTED, TP_SHUT_DOWN);
  maybe_call_from_hook(&job->dice, job->depth);
  tp_policy_t policy = PICK(&job->dice, tp_policy_t, TP_POLICY_DEFAULT, TP_POLICY_HANDLED, random_policy(&job->dice));
  if (policy == TP_POLICY_HANDLED) keep(job);
  return policy;
}

static void on_discard(const tp_task_t *task, void *user) {
  (void)user;
  job_t *job = job_of(task);
  maybe_call_from_hook(&job->dice, job->depth);
  BUMP(job->discard_hooks);
}

static void before_task(const tp_task_t *task, void *user) {
  (void)user;
  job_t *job = job_of(task);
  CHECK_JOB(job, BUMP(job->before_hooks) == PEEK(job->started));
  maybe_call_from_hook(&job->dice, job->depth);
}

static void after_task(const tp_task_t *task, int32_t code, void *user) {
  (void)user;
  job_t *job = job_of(task);
  CHECK_JOB(job, code == (PEEK(job->finished) == job->last_run ? job->code : 0));
  maybe_call_from_hook(&job->dice, job->depth);
  check_not_terminated();
  BUMP(job->after_hooks);
}

static void call_from_thread_hook(void) {
  static atomic_uint events;
  dice_t dice = dice_from(this_round.seed ^ BUMP(events));
  dawdle(&dice);
  maybe_call_from_hook(&dice, MAX_DEPTH - 1);
}

static void on_thread_start(uint32_t worker, void *user) {
  (void)user;
  CHECK_LT(worker, this_round.worker_limit);
  CHECK(!this_round.index_taken[worker]);
  this_round.index_taken[worker] = true;
  call_from_thread_hook();
}

static void on_thread_stop(uint32_t worker, void *user) {
  (void)user;
  call_from_thread_hook();
  CHECK(this_round.index_taken[worker]);
  this_round.index_taken[worker] = false;
  check_not_terminated();
}

static void on_terminated(void *user) {
  (void)user;
  CHECK_EQ(stats_of(this_round.pool).state, TP_STATE_TIDYING);
  CHECK_EQ(this_round.terminations++, 0);
}

void add_random_hooks(tp_config_t *config, dice_t *dice) {
  config->user = &this_round;
  config->on_terminated = on_terminated;
  if (one_in(dice, 3)) config->on_reject = on_reject;
  if (one_in(dice, 2)) config->on_discard = on_discard;
  if (one_in(dice, 2)) {
    config->before_task = before_task;
    config->after_task = after_task;
  }
  if (one_in(dice, 2)) {
    config->on_thread_start = on_thread_start;
    config->on_thread_stop = on_thread_stop;
  }
}
