#include <stdio.h>
#include <tp_executor.h>

static void answer(void *result) { *(int *)result = 42; }

int main(void) {
  int result = 0;
  tp_executor_t *pool;
  if (tp_executor_new(NULL, &pool) != TP_OK || tp_execute(pool, answer, &result) != TP_OK) return 1;
  tp_executor_free(pool);
  printf("%s %d\n", tp_version(), result);
  return 0;
}
