// The stress test plays rounds. A round makes a pool of random configuration, lets several actor threads call the API
// at random, and ends the pool in a random way. Tasks and hooks make random calls too.
//
// Start at round.c. actions.c picks each call; submits.c, futures.c, groups.c and controls.c make them.
//
// No sequence of calls can deadlock a correct library: a task waits without a timeout only for tasks that it submitted,
// a hook never waits, and whoever pauses the pool resumes it before doing anything that could block.
#ifndef TESTS_STRESS_H
#define TESTS_STRESS_H

#include "harness.h"
// The harness comes first, as it selects the C library's features.
#include "actions.h"
#include "callbacks.h"
#include "dice.h"
#include "ledger.h"
#include "mischief.h"
#include "round.h"
#include "watchdog.h"

// Relaxed atomics order nothing, so the test's own book-keeping cannot hide a missing ordering from ThreadSanitizer.
#define PEEK(variable) atomic_load_explicit(&(variable), memory_order_relaxed)
#define POKE(variable, value) atomic_store_explicit(&(variable), (value), memory_order_relaxed)
#define BUMP(variable) atomic_fetch_add_explicit(&(variable), 1, memory_order_relaxed)

#endif
