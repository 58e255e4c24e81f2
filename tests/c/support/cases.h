// A test program is a table of named cases:
//
//   TEST_MAIN(CASE(runs_a_task), CASE(refuses_null))
//
// It runs them all in order, or only the one named on the command line.
#ifndef TESTS_CASES_H
#define TESTS_CASES_H

#include <stddef.h>

typedef struct {
  const char *name;
  void (*run)(void);
} test_case_t;

int run_cases(const test_case_t *cases, size_t count, int argc, char **argv);

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define CASE(function) {#function, function}
#define TEST_MAIN(...)                                    \
  int main(int argc, char **argv) {                       \
    static const test_case_t cases[] = {__VA_ARGS__};     \
    return run_cases(cases, COUNT_OF(cases), argc, argv); \
  }

#endif
