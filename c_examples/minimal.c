// Counts the primes below 100,000, with one task for each slice of that range.
#include <stdio.h>
#include <tp_executor.h>

enum { SLICES = 10, SLICE_LENGTH = 10000 };

struct slice {
  int begin;
  int primes;
};

static void count_primes(void *arg) {
  struct slice *slice = arg;
  for (int n = slice->begin; n < slice->begin + SLICE_LENGTH; n++) {
    bool prime = n >= 2;
    for (int divisor = 2; prime && divisor * divisor <= n; divisor++) prime = n % divisor != 0;
    slice->primes += prime;
  }
}

int main(void) {
  struct slice slices[SLICES];
  tp_executor_t *pool = NULL;
  tp_status_t status = tp_executor_new(NULL, &pool);  // one thread for each usable CPU
  for (int i = 0; i < SLICES && status == TP_OK; i++) {
    slices[i] = (struct slice){.begin = i * SLICE_LENGTH};
    status = tp_execute(pool, count_primes, &slices[i]);
  }
  if (status != TP_OK) fprintf(stderr, "minimal: %s\n", tp_last_error());
  tp_executor_free(pool);  // runs what is queued, then joins the threads
  if (status != TP_OK) return 1;

  int primes = 0;
  for (int i = 0; i < SLICES; i++) primes += slices[i].primes;
  printf("%d primes below %d\n", primes, SLICES * SLICE_LENGTH);
  return fflush(stdout) == 0 ? 0 : 1;
}
