// What a task costs in memory and in calls to the allocator.
#include "../support/fixtures.h"

// This case comes first, while the allocator has no freed memory to hide growth in.
static void a_queued_task_takes_at_most_32_bytes(void) {
  const long tasks = scaled(4000000);
  gate_t gate = GATE_CLOSED;
  probe_t probe = {0};
  tp_executor_t *pool = held_pool(&gate, TP_UNBOUNDED, TP_POLICY_ABORT);
  int64_t before = resident_bytes();
  // The worst case: no task has the functions of the one before.
  for (long i = 0; i < tasks / 2; i++) {
    CHECK_OK(tp_execute_task(pool, PROBE(&probe)));
    CHECK_OK(tp_execute(pool, do_nothing, NULL));
  }
  CHECK_MEMORY_GROWTH(before, 32 * tasks);
  open_and_finish(&gate, pool);
  CHECK_PROBE(&probe, tasks / 2, 0);
}

static void capacity_is_not_allocated_up_front(void) {
  int64_t before = resident_bytes();
  for (int bits = 24; bits < 64; bits += 13) {
    tp_executor_t *pool = new_pool(1, 1, UINT64_C(1) << bits);
    execute_times(pool, TASK(do_nothing, NULL), 10);
    CHECK_EQ(stats_of(pool).queue_capacity, UINT64_C(1) << bits);
    CHECK_MEMORY_GROWTH(before, 2 * MEBIBYTE);
    finish_pool(pool);
  }
}

static atomic_long allocations;

#if UNDER_SANITIZER
// A sanitizer owns malloc, and calls this for each allocation.
void __sanitizer_malloc_hook(const volatile void *memory, size_t size) {
  (void)memory, (void)size;
  atomic_fetch_add_explicit(&allocations, 1, memory_order_relaxed);
}
#else
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *memory, size_t size);
void *__libc_memalign(size_t alignment, size_t size);

static void *counted(void *memory) {
  allocations++;
  return memory;
}

void *malloc(size_t size) { return counted(__libc_malloc(size)); }

void *calloc(size_t count, size_t size) { return counted(__libc_calloc(count, size)); }

void *realloc(void *memory, size_t size) { return counted(__libc_realloc(memory, size)); }

int posix_memalign(void **memory, size_t alignment, size_t size) {
  *memory = counted(__libc_memalign(alignment, size));
  return *memory ? 0 : ENOMEM;
}
#endif

static tp_executor_t *warm_pool(uint64_t capacity) {
  long before = allocations;
  tp_executor_t *pool = new_pool(2, 2, capacity);
  CHECK_GT(allocations, before);  // the count does see the library
  execute_times(pool, TASK(do_nothing, NULL), 50);
  CHECK_OK(tp_wait_idle(pool, PATIENCE));
  await_rest();
  return pool;
}

static void the_steady_state_allocates_nothing_for_a_task(void) {
  const uint64_t capacities[] = {TP_UNBOUNDED, 64};
  for (size_t i = 0; i < COUNT_OF(capacities); i++) {
    probe_t probe = {0};
    tp_executor_t *pool = warm_pool(capacities[i]);
    long before = allocations;
    for (long burst = 1; burst <= scaled(2000); burst++) {
      execute_times(pool, PROBE(&probe), 50);
      WAIT_UNTIL_EQ(probe.runs, 50 * burst);
    }
    CHECK_LE(allocations - before, 4);  // the queue may still grow to its working size, once
    finish_pool(pool);
  }
}

static void a_backlog_allocates_by_the_chunk(void) {
  gate_t gate = GATE_CLOSED;
  tp_executor_t *pool = warm_pool(TP_UNBOUNDED);
  hold_workers(pool, &gate, 2);
  long before = allocations;
  execute_times(pool, TASK(do_nothing, NULL), 100000);
  CHECK_LE(allocations - before, 1000);
  open_and_finish(&gate, pool);
}

TEST_MAIN(CASE(a_queued_task_takes_at_most_32_bytes), CASE(capacity_is_not_allocated_up_front),
          CASE(the_steady_state_allocates_nothing_for_a_task), CASE(a_backlog_allocates_by_the_chunk))
