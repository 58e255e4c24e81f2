// Groups: private ones, which their owner can account for exactly, and two that every thread uses.
#define _GNU_SOURCE
#include <poll.h>

#include "stress.h"

enum { MAX_MEMBERS = 8 };

typedef struct {
  tp_group_t *group;
  uint32_t flags;
  bool cancelled;
  job_t *members[MAX_MEMBERS];
  tp_future_t *futures[MAX_MEMBERS];
  int count;
} team_t;

// A timed submit never runs the task on this thread.
static bool join(caller_t *caller, tp_group_t *group, job_t *job, bool timed, tp_future_t **future) {
  tp_status_t status = timed ? tp_group_submit_timeout(group, &job->task, patience_of(caller), future)
                             : tp_group_submit(group, &job->task, future);
  return record_verdict(
      job, EXPECT(status, TP_OK, timed ? TP_TIMED_OUT : TP_REJECTED, TP_SHUT_DOWN, TP_CANCELLED, MISCHIEF));
}

static team_t new_team(caller_t *caller) {
  team_t team = {.flags = PICK(&caller->dice, uint32_t, 0, 0, TP_GROUP_COLLECT, TP_GROUP_CANCEL_ON_FAILURE,
                               TP_GROUP_COLLECT | TP_GROUP_CANCEL_ON_FAILURE)};
  while (EXPECT(tp_group_new(this_round.pool, team.flags, &team.group), TP_OK, MISCHIEF) != TP_OK) continue;
  return team;
}

static void recruit(caller_t *caller, team_t *team, job_t *job, bool timed) {
  tp_future_t **future = one_in(&caller->dice, 3) ? &team->futures[team->count] : NULL;
  if (!join(caller, team->group, job, timed, future)) return;
  CHECK_JOB(job, !team->cancelled);
  team->members[team->count++] = job;
}

static void cancel_team(team_t *team) {
  tp_group_cancel(team->group);
  team->cancelled = true;
}

static tp_status_t collect_one(tp_group_t *group, uint64_t timeout_ns) {
  tp_outcome_t outcome;
  tp_status_t status =
      EXPECT(tp_group_next(group, timeout_ns, &outcome), TP_OK, TP_EMPTY, TP_TIMED_OUT, TP_WOULD_DEADLOCK);
  if (status == TP_OK) {
    job_t *job = outcome.arg;
    CHECK_JOB(job, BUMP(job->collected) == 0);
    check_result(job, outcome.status, outcome.code);
  }
  return status;
}

static bool is_readable(int descriptor) {
  return poll(&(struct pollfd){.fd = descriptor, .events = POLLIN}, 1, 0) == 1;
}

static void collect_all(caller_t *caller, team_t *team) {
  int descriptor = one_in(&caller->dice, 4) ? tp_group_fd(team->group) : -1;
  for (int i = 0; i < team->count; i++) CHECK_OK(collect_one(team->group, is_readable(descriptor) ? 0 : TP_FOREVER));
  CHECK_STATUS(collect_one(team->group, TP_FOREVER), TP_EMPTY);
  CHECK(!is_readable(descriptor));
}

static tp_status_t wait_for_team(team_t *team) {
  tp_status_t status = tp_group_wait(team->group, TP_FOREVER);
  bool failed = false, discarded = false, code_is_a_members = false;
  for (int i = 0; i < team->count; i++) {
    job_t *job = team->members[i];
    check_settled(job);
    bool ran = PEEK(job->finished);
    failed |= ran && job->code;
    discarded |= !ran;
    code_is_a_members |= ran && job->code && job->code == tp_group_code(team->group);
  }
  CHECK_STATUS(status, failed ? TP_FAILED : discarded || team->cancelled ? TP_CANCELLED : TP_OK);
  CHECK_EQ(code_is_a_members, failed);
  return status;
}

static void disband(team_t *team) {
  tp_group_free(team->group);
  for (int i = 0; i < team->count; i++) {
    check_settled(team->members[i]);
    tp_future_t *future = team->futures[i];
    if (future) check_result(team->members[i], tp_future_wait(future, TP_FOREVER), tp_future_code(future));
    tp_future_free(future);
  }
}

void fork_and_join(caller_t *caller) {
  dice_t *dice = &caller->dice;
  team_t team = new_team(caller);
  for (int wanted = below(dice, caller->depth == 0 ? MAX_MEMBERS + 1 : 4); wanted > 0; wanted--) {
    recruit(caller, &team, new_job(caller, TRACKED), one_in(dice, 4));
    if (one_in(dice, 16)) cancel_team(&team);
    if (one_in(dice, 16) && team.count > 0 && team.futures[0])
      EXPECT(tp_future_cancel(team.futures[0]), TP_OK, TP_TOO_LATE);
    if (one_in(dice, 8)) wait_for_team(&team);
  }
  if ((team.flags & TP_GROUP_COLLECT) && !one_in(dice, 4)) collect_all(caller, &team);
  if (!one_in(dice, 4)) wait_for_team(&team);
  disband(&team);
}

// The wait hangs if the cancel misses a member that is just starting.
void cancel_a_group_of_sleepers(caller_t *caller) {
  team_t team = new_team(caller);
  // Its own sleepers may be what keeps the queue full, so it must not wait for room for ever.
  caller_t impatient = {.dice = split(&caller->dice), .standing = IN_TASK, .actor = NOBODY, .depth = caller->depth};
  for (int wanted = 1 + below(&caller->dice, 3); wanted > 0; wanted--) {
    job_t *job = new_job(&impatient, TRACKED);
    job->sleeps = true;
    recruit(&impatient, &team, job, true);
  }
  dawdle(&caller->dice);
  cancel_team(&team);
  wait_for_team(&team);
  disband(&team);
}

static job_t *join_shared(caller_t *caller, tp_group_t *group) {
  job_t *job = new_job(caller, TRACKED);
  bool timed = caller->standing == IN_HOOK || one_in(&caller->dice, 2);
  return join(caller, group, job, timed, NULL) ? job : NULL;
}

void use_the_shared_group(caller_t *caller) {
  job_t *job = join_shared(caller, this_round.shared_group);
  if (one_in(&caller->dice, 100)) tp_group_cancel(this_round.shared_group);
  if (one_in(&caller->dice, 2)) return;
  tp_status_t status = tp_group_wait(this_round.shared_group, patience_of(caller));
  if (status == TP_TIMED_OUT || (status == TP_WOULD_DEADLOCK && caller->standing != ACTOR)) return;
  EXPECT(status, TP_OK, TP_FAILED, TP_CANCELLED);
  if (job) check_settled(job);
}

void use_the_collecting_group(caller_t *caller) {
  if (one_in(&caller->dice, 2)) {
    if (join_shared(caller, this_round.collecting_group)) BUMP(this_round.outcomes_due);
  } else {
    if (collect_one(this_round.collecting_group, patience_of(caller)) == TP_OK) BUMP(this_round.outcomes_collected);
  }
  if (one_in(&caller->dice, 32)) CHECK_GE(tp_group_fd(this_round.collecting_group), 0);
}

void settle_shared_groups(void) {
  int descriptor = tp_group_fd(this_round.collecting_group);
  for (int left = PEEK(this_round.outcomes_due) - PEEK(this_round.outcomes_collected); left > 0; left--) {
    CHECK_OK(collect_one(this_round.collecting_group, TP_FOREVER));
  }
  CHECK_STATUS(collect_one(this_round.collecting_group, 0), TP_EMPTY);
  CHECK(!is_readable(descriptor));
  tp_group_free(this_round.collecting_group);
  tp_group_free(this_round.shared_group);
}
