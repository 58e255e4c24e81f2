// Workers run where the pool's creator could, whichever thread starts them. The cases need two CPUs to tell.
#define _GNU_SOURCE
#include <sched.h>

#include "support/host.h"

static void read_affinity(void *cpus) { CHECK_EQ(sched_getaffinity(0, sizeof(cpu_set_t), cpus), 0); }
static void set_affinity(const cpu_set_t *cpus) { CHECK_EQ(sched_setaffinity(0, sizeof *cpus, cpus), 0); }

typedef struct {
  cpu_set_t all, one;
} masks_t;

static masks_t usable_masks(void) {
  masks_t masks;
  read_affinity(&masks.all);
  CPU_ZERO(&masks.one);
  CPU_SET(sched_getcpu(), &masks.one);
  return masks;
}

static void check_inheritance(const cpu_set_t *creator, const cpu_set_t *submitter) {
  cpu_set_t original, of_task, of_timer, after;
  read_affinity(&original);
  set_affinity(creator);
  tp_executor_t *for_task = new_pool(1, 1, 0), *for_timer = new_pool(1, 1, 0);
  set_affinity(submitter);
  CHECK_OK(tp_execute(for_task, read_affinity, &of_task));
  CHECK_OK(tp_schedule(for_timer, TASK(read_affinity, &of_timer), BRIEFLY, NULL));
  read_affinity(&after);
  finish_pool(for_task);
  finish_pool(for_timer);
  set_affinity(&original);
  CHECK(CPU_EQUAL(&of_task, creator));
  CHECK(CPU_EQUAL(&of_timer, creator));
  CHECK(CPU_EQUAL(&after, submitter));
}

static void a_pinned_submitter_does_not_pin_the_workers(void) {
  masks_t masks = usable_masks();
  check_inheritance(&masks.all, &masks.one);
}

static void a_pinned_creator_does(void) {
  masks_t masks = usable_masks();
  check_inheritance(&masks.one, &masks.all);
}

static uint32_t default_size_under(const cpu_set_t *cpus) {
  set_affinity(cpus);
  tp_executor_t *pool = pool_from(NULL);
  tp_stats_t stats = stats_of(pool);
  finish_pool(pool);
  CHECK_EQ(stats.core_threads, stats.max_threads);
  return stats.max_threads;
}

static void the_default_size_follows_the_mask(void) {
  masks_t masks = usable_masks();
  uint32_t wide = default_size_under(&masks.all);
  // A cgroup quota may allow fewer.
  CHECK_LE(wide, CPU_COUNT(&masks.all));
  CHECK_EQ(default_size_under(&masks.one), 1);
  CHECK_EQ(default_size_under(&masks.all), wide);
}

TEST_MAIN(CASE(a_pinned_submitter_does_not_pin_the_workers), CASE(a_pinned_creator_does),
          CASE(the_default_size_follows_the_mask))
