#include "stress.h"

typedef struct {
  const char *name;
  void (*run)(caller_t *caller);
  standing_t needs;
} action_t;

#define ACTION(function, standing) {#function, function, standing}
static const action_t ACTIONS[] = {
    ACTION(use_a_shared_future, BYSTANDER),
    ACTION(use_the_shared_group, BYSTANDER),
    ACTION(use_the_collecting_group, BYSTANDER),
    ACTION(execute_timed, IN_HOOK),
    ACTION(share_a_future, IN_HOOK),
    ACTION(resize, IN_HOOK),
    ACTION(change_a_setting, IN_HOOK),
    ACTION(prestart, IN_HOOK),
    ACTION(pause_and_resume, IN_HOOK),
    ACTION(read_stats, IN_HOOK),
    ACTION(wait_for_the_pool, IN_HOOK),
    ACTION(maybe_shut_down, IN_HOOK),
    ACTION(execute, IN_TASK),
    ACTION(execute_batch, IN_TASK),
    ACTION(execute_burst, ACTOR),
    ACTION(run_parallel_for, IN_TASK),
    ACTION(submit_and_wait, IN_TASK),
    ACTION(submit_and_cancel_many, IN_TASK),
    ACTION(interrupt_a_sleeper, IN_TASK),
    ACTION(schedule_once, IN_TASK),
    ACTION(schedule_periodic, IN_TASK),
    ACTION(fork_and_join, IN_TASK),
    ACTION(cancel_a_group_of_sleepers, IN_TASK),
};

static _Atomic uint64_t times_done[COUNT_OF(ACTIONS)];

uint64_t random_repertoire(dice_t *dice) {
  uint32_t odds = PICK(dice, uint32_t, 1, 2, 4, 8);
  uint64_t repertoire = UINT64_C(1) << below(dice, COUNT_OF(ACTIONS));
  for (size_t i = 0; i < COUNT_OF(ACTIONS); i++) repertoire |= (uint64_t)one_in(dice, odds) << i;
  return repertoire;
}

// NULL if the round has nothing that this caller may do.
static const action_t *choose(caller_t *caller) {
  const action_t *allowed[COUNT_OF(ACTIONS)] = {NULL};
  uint32_t count = 0;
  for (size_t i = 0; i < COUNT_OF(ACTIONS); i++) {
    if ((this_round.repertoire >> i & 1) && ACTIONS[i].needs <= caller->standing) allowed[count++] = &ACTIONS[i];
  }
  return allowed[below(&caller->dice, count)];
}

void act(caller_t *caller) {
  const action_t *action = choose(caller);
  if (!action || !ledger_has_room(1)) return;
  const char *outer = note_activity(action->name);
  action->run(caller);
  note_activity(outer);
  BUMP(times_done[action - ACTIONS]);
  dawdle(&caller->dice);
}

uint64_t actions_done(void) {
  uint64_t total = 0;
  for (size_t i = 0; i < COUNT_OF(ACTIONS); i++) total += PEEK(times_done[i]);
  return total;
}

void print_action_counts(void) {
  for (size_t i = 0; i < COUNT_OF(ACTIONS); i++) printf("%12" PRIu64 "  %s\n", PEEK(times_done[i]), ACTIONS[i].name);
}

uint64_t patience_of(caller_t *caller) {
  if (caller->standing == IN_HOOK) return 0;
  return caller->standing == ACTOR && one_in(&caller->dice, 2) ? TP_FOREVER : short_time(&caller->dice);
}

tp_status_t expect_at(const char *file, int line, const char *call, tp_status_t status, const tp_status_t *allowed,
                      size_t count) {
  for (size_t i = 0; i < count; i++) {
    if (allowed[i] == MISCHIEF ? is_mischief(status) : status == allowed[i]) return status;
  }
  fail_at(file, line, "%s gave \"%s\" (last error: %s)", call, tp_status_str(status), tp_last_error());
}
