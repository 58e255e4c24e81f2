#include "harness.h"

void probe_run(void *arg) {
  probe_t *probe = arg;
  probe->runs++;
  if (probe->gate) gate_pass(probe->gate);
  if (probe->until_interrupted) CHECK_STATUS(tp_sleep(PATIENCE), TP_INTERRUPTED);
  if (tp_interrupted()) probe->interrupts++;
  if (probe->code) tp_fail(probe->code);
}

void probe_discard(void *arg) { ((probe_t *)arg)->discards++; }

void do_nothing(void *unused) { (void)unused; }
