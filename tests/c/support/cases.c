#include "harness.h"

int run_cases(const test_case_t *cases, size_t count, int argc, char **argv) {
  size_t ran = 0;
  for (size_t i = 0; i < count; i++) {
    if (argc > 1 && strcmp(argv[1], cases[i].name) != 0) continue;
    // Named before it runs, so that the log of a hang shows the culprit.
    fprintf(stderr, "%s ...\n", cases[i].name);
    uint64_t start = now_ns();
    cases[i].run();
    fprintf(stderr, "  ok, %" PRIu64 " ms\n", (uint64_t)((now_ns() - start) / TP_MILLISECOND));
    ran++;
  }
  if (ran > 0) return EXIT_SUCCESS;
  fprintf(stderr, "no case is named %s\n", argv[1]);
  return EXIT_FAILURE;
}
