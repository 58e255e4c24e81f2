#include "harness.h"

void fail_at(const char *file, int line, const char *format, ...) {
  va_list values;
  va_start(values, format);
  flockfile(stderr);
  fprintf(stderr, "%s:%d: FAILED: ", file, line);
  vfprintf(stderr, format, values);
  fputc('\n', stderr);
  va_end(values);
  abort();
}

void check_status_at(const char *file, int line, const char *call, tp_status_t actual, tp_status_t expected) {
  if (actual == expected) return;
  fail_at(file, line, "%s gave \"%s\", not \"%s\" (last error: %s)", call, tp_status_str(actual),
          tp_status_str(expected), tp_last_error());
}

void check_text_at(const char *file, int line, const char *actual, const char *expected) {
  if (strcmp(actual, expected) != 0) fail_at(file, line, "got \"%s\", not \"%s\"", actual, expected);
}

void check_contains_at(const char *file, int line, const char *text, const char *part) {
  if (!strstr(text, part)) fail_at(file, line, "\"%s\" does not contain \"%s\"", text, part);
}
