#define _GNU_SOURCE
#include <signal.h>

#include "stress.h"

typedef struct {
  _Atomic(const char *) activity;
  _Atomic pid_t thread;
} slot_t;

// A thread holds a slot while it has an activity.
static slot_t slots[64];
static _Thread_local slot_t *own_slot;

const char *note_activity(const char *activity) {
  const char *before = own_slot ? PEEK(own_slot->activity) : NULL;
  static _Thread_local pid_t thread;
  if (!thread) thread = gettid();
  for (slot_t *slot = slots; !own_slot; slot++) {
    CHECK(slot < slots + COUNT_OF(slots));
    pid_t nobody = 0;
    if (atomic_compare_exchange_strong_explicit(&slot->thread, &nobody, thread, memory_order_relaxed,
                                                memory_order_relaxed)) {
      own_slot = slot;
    }
  }
  POKE(own_slot->activity, activity);
  if (!activity) {
    POKE(own_slot->thread, 0);
    own_slot = NULL;
  }
  return before;
}

static void print_round(void) {
  const tp_config_t *config = &this_round.config;
  fprintf(stderr, "To play this round again and again: --seed %" PRIu64 " --repeat\n", this_round.seed);
  fprintf(stderr,
          "It began with %d actors, core %u, max %u, capacity %" PRId64 ", keep-alive %" PRId64
          " ns, core timeout %d, growth %d, policy %d\n",
          this_round.actors, config->core_threads, config->max_threads, (int64_t)config->queue_capacity,
          (int64_t)config->keep_alive_ns, config->core_timeout, config->growth, config->policy);
  for (slot_t *slot = slots; slot < slots + COUNT_OF(slots); slot++) {
    const char *activity = PEEK(slot->activity);
    if (activity) fprintf(stderr, "thread %d is in %s\n", PEEK(slot->thread), activity);
  }
  print_unfinished_jobs();
}

static void print_pool(void) {
  tp_stats_t stats;
  // A deadlock inside the library may hold up this call too.
  alarm(5);
  if (PEEK(this_round.free_begun) || tp_get_stats(this_round.pool, &stats, sizeof stats) != TP_OK) return;
  fprintf(stderr,
          "Now: state %d, core %u, max %u, capacity %" PRId64 ", threads %u, active %u, queued %" PRIu64
          ", timers %" PRIu64 "\n",
          stats.state, stats.core_threads, stats.max_threads, (int64_t)stats.queue_capacity, stats.threads,
          stats.active_threads, stats.queued, stats.timers_pending);
}

// Null without ThreadSanitizer.
void AnnotateIgnoreReadsBegin(const char *file, int line) __attribute__((weak));

// Neither async-signal-safe nor free of races, but the process is lost anyway.
static void on_fatal_signal(int number) {
  if (AnnotateIgnoreReadsBegin) AnnotateIgnoreReadsBegin(__FILE__, __LINE__);
  print_round();
  print_pool();
  raise(number);
}

// The sanitizers look these up. Their reports then end in SIGABRT, and so name the round too.
const char *__asan_default_options(void) { return "abort_on_error=1"; }
const char *__ubsan_default_options(void) { return "abort_on_error=1"; }
const char *__tsan_default_options(void) { return "abort_on_error=1:halt_on_error=1:report_signal_unsafe=0"; }

static _Atomic uint64_t last_fed;

void watchdog_feed(void) { POKE(last_fed, now_ns()); }

static void *watch(void *unused) {
  (void)unused;
  for (uint64_t fed; fed = PEEK(last_fed), now_ns() - fed < PATIENCE;) let_time_pass(TP_SECOND);
  FAIL("the round hangs");
}

void watchdog_start(void) {
  struct sigaction action = {.sa_handler = on_fatal_signal, .sa_flags = SA_RESETHAND};
  CHECK_EQ(sigaction(SIGABRT, &action, NULL), 0);
  if (!under_sanitizer()) CHECK_EQ(sigaction(SIGSEGV, &action, NULL), 0);
  watchdog_feed();
  pthread_t thread;
  CHECK_EQ(pthread_create(&thread, NULL, watch, NULL), 0);
  CHECK_EQ(pthread_detach(thread), 0);
}
