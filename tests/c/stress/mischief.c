#define _GNU_SOURCE
#include <malloc.h>

#include "stress.h"

// One call in so many; 0 for none.
static atomic_uint thread_odds, memory_odds, delay_odds;
static atomic_bool refuses_threads, refuses_memory;
static _Atomic uint64_t refusals_reported;
static _Thread_local bool spared;

void mischief_begin(dice_t *dice) {
  POKE(thread_odds, PICK(dice, unsigned, 0, 0, 0, 0, 2, 5));
  POKE(memory_odds, PICK(dice, unsigned, 0, 0, 0, 0, 4, 40));
  POKE(delay_odds, PICK(dice, unsigned, 0, 1, 4));
  POKE(refuses_threads, PEEK(thread_odds) != 0);
  POKE(refuses_memory, PEEK(memory_odds) != 0);
}

void mischief_end(void) {
  POKE(thread_odds, 0);
  POKE(memory_odds, 0);
}

bool is_mischief(tp_status_t status) {
  bool caused = (status == TP_NO_THREAD && PEEK(refuses_threads)) || (status == TP_NO_MEMORY && PEEK(refuses_memory));
  if (caused) BUMP(refusals_reported);
  return caused;
}

uint64_t mischief_count(void) { return PEEK(refusals_reported); }

pthread_t start_spared_thread(void (*run)(void *arg), void *arg) {
  spared = true;
  pthread_t thread = start_thread(run, arg);
  spared = false;
  return thread;
}

static dice_t *own_dice(void) {
  static atomic_uint threads;
  static _Thread_local dice_t dice;
  static _Thread_local bool seeded;
  if (!seeded) dice = dice_from(1 + BUMP(threads));
  seeded = true;
  return &dice;
}

static bool strikes(unsigned odds) { return odds != 0 && !spared && one_in(own_dice(), odds); }

// Stands in for a preemption, at the places where the library has just decided to sleep, wake or start a thread.
static void maybe_delay(void) {
  int error = errno;
  if (strikes(PEEK(delay_odds))) dawdle(own_dice());
  errno = error;
}

int __real_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*start)(void *), void *arg);
void *__real_malloc(size_t size);
void *__real_realloc(void *block, size_t size);
int __real_posix_memalign(void **block, size_t alignment, size_t size);
long __real_syscall(long number, ...);

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*start)(void *), void *arg) {
  maybe_delay();
  return strikes(PEEK(thread_odds)) ? EAGAIN : __real_pthread_create(thread, attributes, start, arg);
}

// Before code that aborts on a failed allocation, the library tries a large block and frees it. A real allocator carves
// the next few small blocks out of that one, so these are not refused.
static bool refuses(size_t size) {
  enum { LARGE = 32 * 1024, SMALL_BLOCKS_AFTER = 8 };
  static _Thread_local int assured;
  if (size < LARGE && assured > 0) {
    assured--;
    return false;
  }
  if (strikes(PEEK(memory_odds))) return true;
  if (size == LARGE) assured = SMALL_BLOCKS_AFTER;
  return false;
}

void *__wrap_malloc(size_t size) { return refuses(size) ? NULL : __real_malloc(size); }

void *__wrap_realloc(void *block, size_t size) {
  bool grows = size > malloc_usable_size(block);
  return grows && refuses(size) ? NULL : __real_realloc(block, size);
}

int __wrap_posix_memalign(void **block, size_t alignment, size_t size) {
  return refuses(size) ? ENOMEM : __real_posix_memalign(block, alignment, size);
}

long __wrap_syscall(long number, long a, long b, long c, long d, long e, long f) {
  maybe_delay();
  long result = __real_syscall(number, a, b, c, d, e, f);
  maybe_delay();
  return result;
}
