// Child processes, for tests that end, limit or fork the process they run in.
#ifndef TESTS_HOST_CHILD_H
#define TESTS_HOST_CHILD_H

#include <stdint.h>
#include <sys/types.h>

// As fork, but a child that hangs is killed by SIGALRM, and one that aborts leaves no core file.
pid_t fork_child(void);
// The child's exit status, or minus the signal that killed it.
int end_of_child(pid_t child);
// Runs `body` in a child, which exits with 0 if it returns, and gives end_of_child.
int run_in_child(void (*body)(void *arg), void *arg);
// The same, and keeps the start of what the child wrote to its standard output and error.
int run_in_child_capturing(void (*body)(void *arg), void *arg, char *output, size_t size);

// Leaves this process `headroom` more bytes of address space, for good.
void limit_address_space(int64_t headroom);

#endif
