// Error handling that the examples share.
#ifndef C_EXAMPLES_COMMON_H
#define C_EXAMPLES_COMMON_H

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tp_executor.h>

enum { EXIT_USAGE = 2 };

// For a call without which the program cannot go on.
static inline void require_ok(tp_status_t status) {
  if (status != TP_OK) errx(EXIT_FAILURE, "%s: %s", tp_status_str(status), tp_last_error());
}

static inline unsigned number_argument(const char *what, const char *text, unsigned least, unsigned most) {
  unsigned long number = strtoul(text, NULL, 10);
  if (text[0] == '\0' || text[strspn(text, "0123456789")] != '\0' || number < least || number > most) {
    errx(EXIT_USAGE, "%s must be a number from %u to %u", what, least, most);
  }
  return (unsigned)number;
}

// Says so and returns false if any write to standard output has failed.
static inline bool flush_output(void) {
  if (fflush(stdout) == 0 && !ferror(stdout)) return true;
  warnx("cannot write to standard output");
  return false;
}

#endif
