// Where an exception goes when no future carries it.
#include "support.hpp"

static tp::Config counting_exceptions(tp::Config config, std::atomic<int> &count) {
  config.on_exception = [&count](std::exception_ptr exception) {
    CHECK_THROWS(Broken, std::rethrow_exception(exception));
    ++count;
  };
  return config;
}

TEST(the_handler_gets_the_exception_and_the_worker_lives_on) {
  std::atomic<int> count{0};
  Ends ends;
  tp::Executor pool(counting_exceptions(threads(1), count));
  pool.execute(break_down);
  pool.execute([unused = ends.task()] { break_down(); });
  pool.execute(ends.task());
  pool.wait_idle();
  CHECK(count == 2 && pool.stats().failed == 2);
  CHECK(ends.are(1, 2));
}

TEST(a_task_run_by_another_pools_worker_reports_to_its_own_pool) {
  std::atomic<int> inner_count{0}, outer_count{0};
  HeldPool inner(counting_exceptions(threads(1, 0, tp::Policy::caller_runs), inner_count));
  tp::Executor outer(counting_exceptions(threads(1), outer_count));
  outer.execute([&] {
    inner.execute(break_down);
    CHECK(inner_count == 1 && outer_count == 0);
    break_down();
  });
  outer.wait_idle();
  CHECK(inner_count == 1 && outer_count == 1);
}

TEST(a_task_may_destroy_its_executor_and_then_throw) {
  for (const bool on_submitter : {false, true}) {
    std::atomic<int> count{0};
    const auto terminated = std::make_shared<Gate>();
    std::unique_ptr<tp::Executor> pool;
    {
      tp::Config config = counting_exceptions(threads(1, 0, tp::Policy::caller_runs), count);
      config.on_terminated = [terminated] { terminated->open(); };
      pool = std::make_unique<tp::Executor>(std::move(config));
    }
    if (on_submitter) pool->pause();
    pool->execute([&] {
      pool.reset();
      break_down();
    });
    terminated->pass();
    CHECK(count == 1);
  }
}

TEST(a_groups_exception_reaches_the_handler_only_if_no_wait_saw_it) {
  std::atomic<int> count{0};
  tp::Executor pool(counting_exceptions(threads(1), count));
  for (const bool wait : {true, false}) {
    CHECK(count == 0);
    tp::Group group(pool);
    group.execute(break_down);
    pool.wait_idle();
    if (wait) CHECK_THROWS(Broken, group.wait());
  }
  CHECK(count == 1);
}
