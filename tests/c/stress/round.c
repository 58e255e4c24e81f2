#include "stress.h"

round_t this_round;

static tp_config_t random_config(dice_t *dice) {
  uint32_t max_threads = 1 + below(dice, this_round.worker_limit);
  uint32_t core_threads = one_in(dice, 2) ? max_threads : below(dice, max_threads + 1);
  tp_config_t config = sized_config(core_threads, max_threads, random_capacity(dice));
  config.keep_alive_ns = random_keep_alive(dice);
  config.core_timeout = one_in(dice, 4);
  config.timing = one_in(dice, 4);
  config.growth = one_in(dice, 3) ? TP_GROWTH_THREADS_FIRST : TP_GROWTH_QUEUE_FIRST;
  config.policy = random_policy(dice);
  if (one_in(dice, 3)) config.spin_ns = 0;
  add_random_hooks(&config, dice);
  return config;
}

static void begin(uint64_t seed, dice_t *dice) {
  ledger_clear();
  this_round = (round_t){.seed = seed};
  this_round.worker_limit = PICK(dice, uint32_t, 1, 2, 3, MAX_WORKERS);
  this_round.repertoire = random_repertoire(dice);
  this_round.actors = 1 + below(dice, MAX_ACTORS);
  this_round.steps = PICK(dice, int, 1, 3, 3, 10, 10, 40, 150);
  this_round.nesting_odds = PICK(dice, int, 2, 8, 1000);
  this_round.mixes_priorities = one_in(dice, 2);
  this_round.config = random_config(dice);
  this_round.pool = pool_from(&this_round.config);
  uint32_t flags = one_in(dice, 8) ? TP_GROUP_CANCEL_ON_FAILURE : 0;
  CHECK_OK(tp_group_new(this_round.pool, flags, &this_round.shared_group));
  CHECK_OK(tp_group_new(this_round.pool, TP_GROUP_COLLECT, &this_round.collecting_group));
  mischief_begin(dice);
}

static void play_part(void *actor) {
  for (int step = 0; step < this_round.steps; step++) act(actor);
}

static void let_actors_play(dice_t *dice) {
  caller_t actors[MAX_ACTORS];
  pthread_t threads[MAX_ACTORS];
  for (int i = 0; i < this_round.actors; i++) {
    actors[i] = (caller_t){.dice = split(dice), .standing = ACTOR, .actor = i};
    threads[i] = start_spared_thread(play_part, &actors[i]);
  }
  for (int i = 0; i < this_round.actors; i++) join_thread(threads[i]);
}

static bool is_idle_with_no_timers(void) {
  CHECK_OK(tp_wait_idle(this_round.pool, TP_FOREVER));
  tp_stats_t stats = stats_of(this_round.pool);
  return stats.timers_pending + stats.queued + stats.active_threads == 0;
}

// Promise 2: whatever the pool has been through, as many tasks as it has workers all run at once.
static void check_no_worker_is_lost(caller_t *director) {
  mischief_end();
  this_round.callbacks_acting += CALM;
  WAIT_UNTIL(this_round.callbacks_acting == CALM && is_idle_with_no_timers());
  check_stats_sum(this_round.pool);
  if (PEEK(this_round.shutdown_begun)) return;

  uint32_t workers = 1 + below(&director->dice, this_round.worker_limit);
  CHECK_OK(tp_resize(this_round.pool, workers, workers));
  CHECK_OK(tp_set_queue_capacity(this_round.pool, TP_UNBOUNDED));
  job_t *sleepers[MAX_WORKERS];
  for (uint32_t i = 0; i < workers; i++) {
    sleepers[i] = new_job(director, PLAIN);
    sleepers[i]->sleeps = true;
    CHECK(record_verdict(sleepers[i], tp_execute_task(this_round.pool, &sleepers[i]->task)));
  }
  for (uint32_t i = 0; i < workers; i++) WAIT_UNTIL(PEEK(sleepers[i]->started));
  shut_down_now(director);
}

void free_the_pool(void) {
  POKE(this_round.shutdown_begun, true);
  POKE(this_round.free_begun, true);
  tp_executor_free(this_round.pool);
}

static void await_and_free(void) {
  CHECK_OK(tp_await_termination(this_round.pool, TP_FOREVER));
  CHECK_EQ(PEEK(this_round.terminations), 1);
  tp_stats_t stats = stats_of(this_round.pool);
  CHECK_EQ(stats.state, TP_STATE_TERMINATED);
  check_totals(&stats);
  free_the_pool();
}

static void end_at_rest(caller_t *director) {
  check_no_worker_is_lost(director);
  await_and_free();
}

static void end_by_shutdown(caller_t *director) {
  if (one_in(&director->dice, 4)) pause_the_pool();
  shut_down();
  await_and_free();
}

static void end_by_shutdown_now(caller_t *director) {
  schedule_for_never(director);
  shut_down_now(director);
  await_and_free();
}

static void end_gracefully(caller_t *director) {
  POKE(this_round.shutdown_begun, true);
  EXPECT(tp_shutdown_graceful(this_round.pool, short_time(&director->dice)), TP_OK, TP_CANCELLED, TP_TIMED_OUT);
  await_and_free();
}

static void end_by_free(caller_t *director) {
  schedule_for_never(director);
  free_the_pool();
  CHECK_EQ(PEEK(this_round.terminations), 1);
}

// Whether the task runs or is discarded, it frees the pool.
static void end_from_inside(caller_t *director) {
  job_t *job = new_job(director, TRACKED);
  job->frees_pool = true;
  tp_future_t *future;
  if (!record_verdict(job, tp_submit(this_round.pool, &job->task, &future))) {
    end_by_free(director);
    return;
  }
  tp_future_free(future);
  WAIT_UNTIL(this_round.terminations == 1);
}

typedef struct {
  const char *name;
  void (*run)(caller_t *director);
  bool with_bystander;
} ending_t;

static const ending_t ENDINGS[] = {
    {"end_at_rest", end_at_rest, false},
    {"end_by_shutdown", end_by_shutdown, false},
    {"end_by_shutdown_now", end_by_shutdown_now, false},
    {"end_gracefully", end_gracefully, false},
    {"end_by_free", end_by_free, false},
    {"end_by_free, with a bystander", end_by_free, true},
    {"end_from_inside", end_from_inside, false},
    {"end_from_inside, with a bystander", end_from_inside, true},
};

static void end(dice_t *dice) {
  caller_t director = {.dice = split(dice), .standing = ACTOR, .actor = NOBODY};
  caller_t bystander = {.dice = split(dice), .standing = BYSTANDER, .actor = NOBODY, .depth = MAX_DEPTH};
  const ending_t *ending = &ENDINGS[below(dice, COUNT_OF(ENDINGS))];
  note_activity(ending->name);
  if (ending->with_bystander) {
    pthread_t thread = start_spared_thread(play_part, &bystander);
    dawdle(dice);
    ending->run(&director);
    join_thread(thread);
  } else {
    ending->run(&director);
  }
  note_activity("the audit");
  mischief_end();
  settle_shared_futures();
  settle_shared_groups();
  for (int i = 0; i < MAX_WORKERS; i++) CHECK(!this_round.index_taken[i]);
}

int play_round(uint64_t seed) {
  dice_t dice = dice_from(seed);
  begin(seed, &dice);
  note_activity("joining the actors");
  let_actors_play(&dice);
  end(&dice);
  return ledger_audit();
}
