// Seeded random choices.
#ifndef TESTS_STRESS_DICE_H
#define TESTS_STRESS_DICE_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
  unsigned short state[3];
} dice_t;

dice_t dice_from(uint64_t seed);
// Another stream, which depends only on this one's state.
dice_t split(dice_t *dice);
uint32_t below(dice_t *dice, uint32_t limit);
bool one_in(dice_t *dice, uint32_t odds);
// From nothing to a few hundred microseconds: the scale at which the library's races happen.
uint64_t short_time(dice_t *dice);
// Spins, yields, sleeps or does nothing, for a short time.
void dawdle(dice_t *dice);

#define PICK(dice, type, ...) ((type[]){__VA_ARGS__}[below(dice, COUNT_OF(((type[]){__VA_ARGS__})))])

#endif
