#define _GNU_SOURCE
#include <sys/resource.h>
#include <sys/wait.h>

#include "host.h"

pid_t fork_child(void) {
  pid_t child = fork();
  CHECK_GE(child, 0);
  if (child == 0) {
    CHECK_EQ(setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}), 0);
    alarm(2 * PATIENCE / TP_SECOND);
  }
  return child;
}

int end_of_child(pid_t child) {
  int status;
  CHECK_EQ(waitpid(child, &status, 0), child);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

static int run_writing_to(int output, void (*body)(void *arg), void *arg) {
  pid_t child = fork_child();
  if (child != 0) return end_of_child(child);
  CHECK_GE(dup2(output, STDOUT_FILENO), 0);
  CHECK_GE(dup2(output, STDERR_FILENO), 0);
  body(arg);
  _exit(EXIT_SUCCESS);
}

int run_in_child(void (*body)(void *arg), void *arg) { return run_writing_to(STDERR_FILENO, body, arg); }

int run_in_child_capturing(void (*body)(void *arg), void *arg, char *output, size_t size) {
  FILE *file = tmpfile();
  CHECK(file);
  int end = run_writing_to(fileno(file), body, arg);
  rewind(file);
  output[fread(output, 1, size - 1, file)] = '\0';
  fclose(file);
  return end;
}

void limit_address_space(int64_t headroom) {
  rlim_t limit = thread_number(getpid(), "VmSize", 10) * 1024 + headroom;
  CHECK_EQ(setrlimit(RLIMIT_AS, &(struct rlimit){limit, limit}), 0);
}
