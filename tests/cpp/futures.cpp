// Futures and timers.
#include "support.hpp"

TEST(a_future_carries_any_kind_of_result) {
  tp::Executor pool;
  int target = 0;
  CHECK(&pool.submit([&]() -> int & { return target; }).get() == &target);
  pool.submit([&] { target = 5; }).get();
  CHECK(target == 5);
  CHECK(pool.try_submit([] { return std::string("text"); }, 1min)->get() == "text");
  auto move_only = pool.submit([owned = std::make_unique<int>(7)]() mutable { return std::move(owned); });
  CHECK(*move_only.get() == 7);
  CHECK_THROWS(std::future_error, move_only.get());
  CHECK_STATUS(invalid_argument, tp::Future<int>().get());
}

TEST(a_future_rethrows_the_exception_or_reports_the_code) {
  tp::Executor pool;
  CHECK_THROWS(Broken, pool.submit(break_down).get());
  const auto error = thrown_by<tp::Error>([&] { pool.submit([] { tp::this_task::fail(9); }).get(); });
  CHECK(error && error->status() == tp::Status::failed && error->code() == 9);
}

TEST(the_callable_is_gone_when_the_wait_returns) {
  Ends ends;
  tp::Executor pool;
  const auto future = pool.submit(ends.task());
  future.wait();
  CHECK(ends.are(1, 1));
}

TEST(a_task_runs_though_its_future_is_destroyed) {
  Ends ends;
  HeldPool pool;
  static_cast<void>(pool.submit(ends.task()));
  pool.drain();
  CHECK(ends.are(1, 1));
}

TEST(every_drop_cancels_the_future_and_destroys_the_callable) {
  Ends ends;
  HeldPool pool(threads(1, 2, tp::Policy::discard));
  auto cancelled = pool.submit(ends.task());
  auto stopped = pool.submit(ends.task());
  auto discarded = pool.submit(ends.task());
  CHECK(!cancelled.wait_for(1ms));
  CHECK(cancelled.cancel());
  CHECK(pool.shutdown_now().empty());
  CHECK(ends.are(0, 3));
  for (auto *future : {&cancelled, &stopped, &discarded}) {
    CHECK(future->wait_for(0s));
    CHECK_STATUS(cancelled, future->get());
  }
}

TEST(cancel_interrupts_a_running_task) {
  Gate started;
  tp::Executor pool;
  auto slept = pool.submit([&] {
    started.open();
    return tp::this_task::sleep_for(tp::forever);
  });
  started.pass();
  CHECK(!slept.cancel());
  CHECK(!slept.get());
}

TEST(cancel_racing_with_the_start_ends_each_callable_once) {
  Ends ends;
  int ran = 0;
  {
    tp::Executor pool(threads(2));
    for (int i = 0; i < 5000; ++i) ran += !pool.submit(ends.task()).cancel();
  }
  CHECK(ends.are(ran, 5000));
}

TEST(a_timer_never_fires_early) {
  using Clock = std::chrono::steady_clock;
  tp::Executor pool;
  const auto start = Clock::now();
  CHECK(pool.schedule(Clock::now, 20ms).get() - start >= 20ms);
}

TEST(a_timer_not_yet_due_is_discarded_with_its_pool) {
  Ends ends;
  auto future = tp::Executor().schedule(ends.task(), 24h);
  CHECK(ends.are(0, 1));
  CHECK_STATUS(cancelled, future.get());
}

TEST(a_periodic_task_keeps_its_state_until_it_throws_or_is_cancelled) {
  Ends thrown, cancelled;
  tp::Executor pool;
  const auto thrice = [&] {
    return [count = thrown.task(), runs = 0]() mutable {
      count();
      if (++runs == 3) break_down();
    };
  };
  CHECK_THROWS(Broken, pool.schedule_at_fixed_rate(thrice(), 0s, 1ms).get());
  CHECK_THROWS(Broken, pool.schedule_with_fixed_delay(thrice(), 0s, 1ms).get());
  CHECK(thrown.are(6, 2));

  auto future = pool.schedule_at_fixed_rate(cancelled.task(), 24h, 1ms);
  CHECK(future.cancel());
  CHECK_STATUS(cancelled, future.get());
  CHECK(cancelled.are(0, 1));
}
