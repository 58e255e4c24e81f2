// Tasks with no future: each callable is destroyed once, however it ends.
#include <array>
#include <thread>

#include "support.hpp"

TEST(callables_of_every_kind_run) {
  static int sum = 0;
  struct alignas(64) OverAligned {
    void operator()() && { sum += reinterpret_cast<std::uintptr_t>(this) % 64 == 0; }
  };
  void (*const function)() = [] { sum += 10; };
  const std::function<void()> copied = [] { sum += 100; };
  {
    tp::Executor pool(threads(1));
    pool.execute(OverAligned{});
    pool.execute(function);
    pool.execute(*function);
    pool.execute(copied);
    pool.execute([small = short{999}]() mutable { sum += ++small; });
    pool.execute([large = std::array<int, 32>{10000}] { sum += large[0]; });
    pool.execute([owned = std::make_unique<int>(100000)] { sum += *owned; });
  }
  CHECK(sum == 111121);
  CHECK(copied);
}

TEST(a_refused_callable_is_destroyed_once) {
  Ends ends;
  HeldPool pool(threads(1, 0));
  CHECK_STATUS(rejected, pool.execute(ends.task()));
  CHECK_STATUS(rejected, pool.execute([] {}));
  CHECK_STATUS(rejected, pool.submit(ends.task()));
  CHECK(!pool.try_execute(ends.task()));
  CHECK(!pool.try_submit(ends.task(), 1ms));
  CHECK_STATUS(invalid_argument, pool.execute(ends.task(), tp::Priority(7)));
  CHECK_STATUS(invalid_argument, pool.schedule_at_fixed_rate(ends.task(), 0s, 0s));
  pool.shutdown();
  CHECK_STATUS(shut_down, pool.execute(ends.task()));
  CHECK_STATUS(shut_down, pool.try_execute(ends.task()));
  CHECK_STATUS(shut_down, pool.schedule(ends.task(), 0s));
  CHECK(ends.are(0, 9));
}

TEST(each_policy_ends_the_extra_callable_once) {
  for (const auto policy : {tp::Policy::caller_runs, tp::Policy::discard, tp::Policy::discard_oldest}) {
    Ends older, newer;
    HeldPool pool(threads(1, 1, policy));
    pool.execute(older.task());
    pool.execute(newer.task());
    pool.drain();
    CHECK(older.are(policy != tp::Policy::discard_oldest, 1));
    CHECK(newer.are(policy != tp::Policy::discard, 1));
  }
}

TEST(shutdown_releases_a_blocked_submit) {
  Ends ends;
  HeldPool pool(threads(1, 0, tp::Policy::block));
  std::thread submitter([&] { CHECK_STATUS(shut_down, pool.execute(ends.task())); });
  while (pool.stats().rejected == 0) std::this_thread::yield();
  pool.shutdown();
  submitter.join();
  CHECK(ends.are(0, 1));
}

TEST(shutdown_now_hands_back_tasks_that_can_be_run_moved_or_dropped) {
  Ends ran, moved, dropped;
  HeldPool pool;
  pool.execute(break_down, tp::Priority::low);
  pool.execute(moved.task());
  pool.execute(dropped.task());
  pool.execute(ran.task(), tp::Priority::high);
  std::vector<tp::Task> tasks = pool.shutdown_now();
  CHECK(pool.state() == tp::State::stop);
  CHECK(tasks.size() == 4 && tasks[0].priority() == tp::Priority::high);

  tasks[0]();
  CHECK(ran.are(1, 1));
  CHECK_THROWS(std::bad_function_call, tasks[0]());
  tp::Executor().execute(std::move(tasks[1]));
  CHECK_THROWS(Broken, tasks[3]());
  CHECK(dropped.are(0, 0));
  tasks.clear();
  CHECK(ran.are(1, 1) && moved.are(1, 1) && dropped.are(0, 1));
}

TEST(on_reject_may_take_the_task_or_choose_a_policy) {
  Ends taken, discarded, refused;
  tp::Task kept;
  tp::Config config = threads(1, 0);
  config.on_reject = [&](tp::Task &task, tp::Status why) {
    if (why == tp::Status::shut_down) return tp::Policy::pool_default;
    if (!kept) kept = std::move(task);
    return tp::Policy::discard;
  };
  HeldPool pool(config);
  pool.execute(taken.task());
  pool.execute(discarded.task());
  pool.shutdown();
  CHECK_STATUS(shut_down, pool.execute(refused.task()));
  CHECK(taken.are(0, 0) && pool.stats().handed_back == 1);
  kept();
  CHECK(taken.are(1, 1) && discarded.are(0, 1) && refused.are(0, 1));
}

TEST(a_graceful_shutdown_interrupts_when_the_grace_runs_out) {
  Ends ends;
  Gate started, woken;
  tp::Executor pool(threads(1));
  pool.execute([&] {
    const tp::this_task::OnInterrupt wake([&] { woken.open(); });
    started.open();
    woken.pass();
    CHECK(tp::this_task::interrupted());
  });
  pool.execute(ends.task());
  started.pass();
  CHECK(!pool.await_termination(0s));
  CHECK(pool.shutdown_graceful(1ms) != tp::Status::ok);
  CHECK(pool.await_termination());
  CHECK(ends.are(0, 1));
}

TEST(a_pool_cannot_wait_for_itself) {
  tp::Executor pool;
  CHECK_STATUS(would_deadlock, pool.submit([&] { pool.wait_idle(); }).get());
}
