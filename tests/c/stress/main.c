// Plays rounds until the time is up. A seed fixes a round's configuration and its actors' choices, but not the timing.
#define _GNU_SOURCE
#include <getopt.h>

#include "stress.h"

typedef struct {
  uint64_t seconds, seed;
  bool repeat;
} options_t;

static _Noreturn void usage(void) {
  fputs(
      "usage: [--seconds N] [--seed N] [--repeat]\n"
      "  --seconds N  how long to run (5)\n"
      "  --seed N     the first round's seed (1); each later round takes the next\n"
      "  --repeat     play the first round again and again\n",
      stderr);
  exit(2);
}

static uint64_t number_from(const char *text) {
  char *end;
  errno = 0;
  uint64_t number = strtoull(text, &end, 10);
  if (errno || end == text || *end || strchr(text, '-')) usage();
  return number;
}

static options_t parse_options(int argc, char **argv) {
  static const struct option known[] = {{"seconds", required_argument, NULL, 't'},
                                        {"seed", required_argument, NULL, 's'},
                                        {"repeat", no_argument, NULL, 'r'},
                                        {0}};
  options_t options = {.seconds = 5, .seed = 1};
  for (int option; (option = getopt_long(argc, argv, "", known, NULL)) != -1;) {
    if (option == 't') options.seconds = number_from(optarg);
    if (option == 's') options.seed = number_from(optarg);
    if (option == 'r') options.repeat = true;
    if (option == '?') usage();
  }
  if (optind != argc) usage();
  return options;
}

int main(int argc, char **argv) {
  options_t options = parse_options(argc, argv);
  watchdog_start();
  uint64_t start = now_ns(), rounds = 0, tasks = 0;
  do {
    watchdog_feed();
    tasks += play_round(options.seed + (options.repeat ? 0 : rounds));
    rounds++;
  } while ((now_ns() - start) / TP_SECOND < options.seconds);
  print_action_counts();
  printf("%" PRIu64 " calls were refused a thread or memory\n", mischief_count());
  printf("%" PRIu64 " operations and %" PRIu64 " tasks on %" PRIu64 " pools, from seed %" PRIu64 "\n", actions_done(),
         tasks, rounds, options.seed);
  return EXIT_SUCCESS;
}
