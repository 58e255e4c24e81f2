// An unkind system: the library's calls to it are wrapped, and in some rounds they fail or are slow at random.
#ifndef TESTS_STRESS_MISCHIEF_H
#define TESTS_STRESS_MISCHIEF_H

#include <pthread.h>

#include "dice.h"

void mischief_begin(dice_t *dice);
void mischief_end(void);
// Whether the status is one that this round's mischief can cause.
bool is_mischief(tp_status_t status);
// How often it has said so.
uint64_t mischief_count(void);
// As start_thread, but never refused.
pthread_t start_spared_thread(void (*run)(void *arg), void *arg);

#endif
