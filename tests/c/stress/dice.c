#define _GNU_SOURCE
#include <sched.h>

#include "stress.h"

dice_t dice_from(uint64_t seed) {
  // Neighbouring seeds would otherwise give related streams.
  uint64_t spread = seed * UINT64_C(0x9e3779b97f4a7c15);
  return (dice_t){{spread >> 48, spread >> 32, spread >> 16}};
}

dice_t split(dice_t *dice) { return dice_from(nrand48(dice->state)); }
uint32_t below(dice_t *dice, uint32_t limit) { return (uint32_t)(((uint64_t)nrand48(dice->state) * limit) >> 31); }
bool one_in(dice_t *dice, uint32_t odds) { return below(dice, odds) == 0; }
uint64_t short_time(dice_t *dice) { return below(dice, PICK(dice, uint32_t, 1, 2000, 60000, 300000)); }

void dawdle(dice_t *dice) {
  switch (below(dice, 16)) {
    case 0:
      sched_yield();
      break;
    case 1:
      let_time_pass(short_time(dice));
      break;
    case 2:
    case 3:
      for (uint64_t end = now_ns() + short_time(dice) / 4; now_ns() < end;) continue;
  }
}
