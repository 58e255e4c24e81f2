// A task has as much stack as a C programmer expects, or as the pool was given.
#include "support/host.h"

enum { PAGE = 4096 };

typedef struct {
  int64_t bytes;
  int64_t pages_touched;
} use_t;

// From the top down, so that a stack that is too small meets its guard page.
static void use_stack(void *arg) {
  use_t *use = arg;
  volatile char buffer[use->bytes];
  for (int64_t at = use->bytes - 1; at >= 0; at -= PAGE) {
    buffer[at] = 1;
    use->pages_touched += buffer[at];
  }
}

static void check_stack(const tp_config_t *config, int64_t bytes) {
  tp_executor_t *pool = pool_from(config);
  use_t by_task = {.bytes = bytes}, by_timer = {.bytes = bytes};
  CHECK_OK(tp_execute(pool, use_stack, &by_task));
  CHECK_OK(tp_schedule(pool, TASK(use_stack, &by_timer), BRIEFLY, NULL));
  finish_pool(pool);
  CHECK_EQ(by_task.pages_touched, bytes / PAGE);
  CHECK_EQ(by_timer.pages_touched, bytes / PAGE);
}

static void a_task_can_use_4_mib_by_default(void) { check_stack(NULL, 4 * MEBIBYTE); }

static void a_task_can_use_a_larger_stack(void) {
  tp_config_t config = sized_config(1, 1, TP_UNBOUNDED);
  config.stack_size = 32 * MEBIBYTE + 1;
  check_stack(&config, 28 * MEBIBYTE);
}

TEST_MAIN(CASE(a_task_can_use_4_mib_by_default), CASE(a_task_can_use_a_larger_stack))
