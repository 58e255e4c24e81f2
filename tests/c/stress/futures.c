// Futures and timers.
#include "stress.h"

// NULL if the task was refused.
static tp_future_t *note_answer(job_t *job, tp_status_t status, tp_future_t *future) {
  CHECK_JOB(job, (future != NULL) == record_verdict(job, status));
  return future;
}

// Never runs the task on this thread.
static tp_future_t *submit_timed(caller_t *caller, job_t *job) {
  tp_future_t *future;
  tp_status_t status = tp_submit_timeout(this_round.pool, &job->task, patience_of(caller), &future);
  return note_answer(job, EXPECT(status, TP_OK, TP_TIMED_OUT, TP_SHUT_DOWN, MISCHIEF), future);
}

static tp_future_t *submit(caller_t *caller, job_t *job) {
  if (one_in(&caller->dice, 4)) return submit_timed(caller, job);
  tp_future_t *future;
  tp_status_t status = tp_submit(this_round.pool, &job->task, &future);
  return note_answer(job, EXPECT(status, TP_OK, TP_REJECTED, TP_SHUT_DOWN, MISCHIEF), future);
}

static tp_future_t *schedule(job_t *job, uint64_t delay_ns) {
  tp_future_t *future;
  job->due_ns = delay_ns == TP_FOREVER ? TP_FOREVER : now_ns() + delay_ns;
  tp_status_t status = job->kind == TIMER
                           ? tp_schedule(this_round.pool, &job->task, delay_ns, &future)
                           : (job->fixed_delay ? tp_schedule_with_fixed_delay : tp_schedule_at_fixed_rate)(
                                 this_round.pool, &job->task, delay_ns, job->every_ns, &future);
  return note_answer(job, EXPECT(status, TP_OK, TP_SHUT_DOWN, MISCHIEF), future);
}

static void cancel(job_t *job, tp_future_t *future) {
  if (EXPECT(tp_future_cancel(future), TP_OK, TP_TOO_LATE) == TP_OK) {
    CHECK_JOB(job, PEEK(job->discards) == 1);
    check_result(job, tp_future_wait(future, 0), 0);
  }
}

static void wait_for(job_t *job, tp_future_t *future, uint64_t timeout_ns) {
  uint64_t start = now_ns();
  tp_status_t status = tp_future_wait(future, timeout_ns);
  if (status == TP_TIMED_OUT) {
    CHECK_JOB(job, now_ns() - start >= timeout_ns);
  } else if (status == TP_WOULD_DEADLOCK) {
    CHECK_JOB(job, timeout_ns != TP_FOREVER);  // only a shared future can be the caller's own
  } else {
    check_result(job, status, tp_future_code(future));
  }
}

static void wait_and_free(job_t *job, tp_future_t *future) {
  wait_for(job, future, TP_FOREVER);
  tp_future_free(future);
}

static void see_through(caller_t *caller, job_t *job, tp_future_t *future) {
  if (!future) return;
  dawdle(&caller->dice);
  if (one_in(&caller->dice, 4)) wait_for(job, future, short_time(&caller->dice));
  if (one_in(&caller->dice, 3)) cancel(job, future);
  if (!one_in(&caller->dice, 4)) wait_for(job, future, TP_FOREVER);
  tp_future_free(future);
}

void submit_and_wait(caller_t *caller) {
  job_t *job = new_job(caller, TRACKED);
  see_through(caller, job, submit(caller, job));
}

// Leaves dead entries among live ones, in the queue and among the timers.
void submit_and_cancel_many(caller_t *caller) {
  enum { MOST = 200 };
  job_t *jobs[MOST];
  tp_future_t *futures[MOST];
  int count = below(&caller->dice, caller->depth == 0 && one_in(&caller->dice, 8) ? MOST : 8);
  bool timers = one_in(&caller->dice, 3);
  for (int i = 0; i < count; i++) {
    jobs[i] = new_job(caller, timers ? TIMER : TRACKED);
    jobs[i]->depth = MAX_DEPTH;
    futures[i] = timers ? schedule(jobs[i], short_time(&caller->dice)) : submit(caller, jobs[i]);
  }
  for (int i = count - 1; i >= 0; i--) {
    if (futures[i] && !one_in(&caller->dice, 5)) cancel(jobs[i], futures[i]);
  }
  for (int i = 0; i < count; i++) {
    if (futures[i]) wait_and_free(jobs[i], futures[i]);
  }
}

// The wait hangs if a cancel that races with the start neither discards nor interrupts.
void interrupt_a_sleeper(caller_t *caller) {
  bool timer = one_in(&caller->dice, 3);
  job_t *job = new_job(caller, timer ? TIMER : TRACKED);
  job->sleeps = true;
  tp_future_t *future = timer ? schedule(job, PICK(&caller->dice, uint64_t, 0, short_time(&caller->dice), TP_FOREVER))
                              : submit_timed(caller, job);
  if (!future) return;
  dawdle(&caller->dice);
  cancel(job, future);
  wait_and_free(job, future);
}

void schedule_once(caller_t *caller) {
  job_t *job = new_job(caller, TIMER);
  see_through(caller, job, schedule(job, short_time(&caller->dice)));
}

// It fails after a few runs, if nothing has ended it sooner.
void schedule_periodic(caller_t *caller) {
  job_t *job = new_job(caller, PERIODIC);
  job->code = 1;
  job->last_run = 1 + below(&caller->dice, 4);
  job->every_ns = 1 + short_time(&caller->dice);
  job->fixed_delay = one_in(&caller->dice, 2);
  see_through(caller, job, schedule(job, short_time(&caller->dice)));
}

void schedule_for_never(caller_t *caller) {
  if (one_in(&caller->dice, 2)) tp_future_free(schedule(new_job(caller, TIMER), TP_FOREVER));
}

void share_a_future(caller_t *caller) {
  int index = BUMP(this_round.shared_future_count);
  if (index >= SHARED_FUTURES) return;
  shared_future_t *shared = &this_round.shared_futures[index];
  bool timer = one_in(&caller->dice, 3);
  shared->job = new_job(caller, timer ? TIMER : TRACKED);
  shared->future = timer ? schedule(shared->job, short_time(&caller->dice)) : submit_timed(caller, shared->job);
}

void use_a_shared_future(caller_t *caller) {
  // One of the newest, which other threads are likely to be using too.
  int index = PEEK(this_round.shared_future_count) - 1 - (int)below(&caller->dice, 2);
  shared_future_t *shared = &this_round.shared_futures[(unsigned)index % SHARED_FUTURES];
  tp_future_t *future = shared->future;
  if (!future) return;
  if (one_in(&caller->dice, 3)) cancel(shared->job, future);
  wait_for(shared->job, future, patience_of(caller));
}

void settle_shared_futures(void) {
  for (int i = 0; i < SHARED_FUTURES; i++) {
    shared_future_t *shared = &this_round.shared_futures[i];
    if (shared->future) wait_and_free(shared->job, shared->future);
  }
}
