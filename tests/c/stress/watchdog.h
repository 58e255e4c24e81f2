// Turns a hang into a failure, and makes every failure say which round it was and what each thread was doing.
#ifndef TESTS_STRESS_WATCHDOG_H
#define TESTS_STRESS_WATCHDOG_H

void watchdog_start(void);
// Gives the round that is about to start its time.
void watchdog_feed(void);
// Notes what this thread is doing, or NULL for nothing, and returns what it was doing before.
const char *note_activity(const char *activity);

#endif
