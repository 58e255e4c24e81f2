// Groups, collectors and parallel loops.
#include <poll.h>

#include "support.hpp"

TEST(a_wait_covers_every_member_and_the_group_can_be_reused) {
  Ends ends;
  tp::Executor pool(threads(4));
  tp::Group group(pool);
  for (const int total : {500, 1000}) {
    for (int i = 0; i < 500; ++i) group.execute(ends.task());
    group.wait();
    CHECK(ends.are(total, total));
  }
  CHECK(group.submit(ends.task()).get() == 1001);
}

static int fibonacci(tp::Executor &pool, int n) {
  if (n < 2) return n;
  int left = 0;
  tp::Group group(pool);
  group.execute([&] { left = fibonacci(pool, n - 1); });
  const int right = fibonacci(pool, n - 2);
  group.wait();
  return left + right;
}

TEST(nested_groups_finish_on_one_thread) {
  tp::Executor pool(threads(1));
  CHECK(pool.submit([&] { return fibonacci(pool, 15); }).get() == 610);
}

TEST(the_first_exception_is_rethrown_and_cancels_the_others_on_request) {
  for (const auto on_failure : {tp::OnFailure::keep_going, tp::OnFailure::cancel}) {
    Ends ends;
    HeldPool pool;
    tp::Group group(pool, on_failure);
    group.execute(break_down);
    group.execute([] { throw 2; });
    group.execute(ends.task());
    pool.open();
    CHECK_THROWS(Broken, group.wait());
    CHECK(ends.are(on_failure == tp::OnFailure::keep_going, 1));
  }
}

TEST(cancel_discards_the_queued_members_and_refuses_later_ones) {
  Ends ends;
  HeldPool pool(threads(1, 1));
  tp::Group group(pool);
  group.execute(ends.task());
  CHECK(!group.try_execute(ends.task()));
  CHECK(!group.wait_for(1ms));
  group.cancel();
  CHECK_STATUS(cancelled, group.execute(ends.task()));
  CHECK_STATUS(cancelled, group.wait());
  CHECK(ends.are(0, 3));
}

TEST(an_exception_that_leaves_the_scope_cancels_the_group) {
  Ends ends;
  HeldPool pool;
  const auto leave = [&] {
    tp::Group group(pool);
    group.execute(ends.task());
    break_down();
  };
  CHECK_THROWS(Broken, leave());
  CHECK(ends.are(0, 1));
}

TEST(a_collector_gives_results_in_order_of_completion) {
  HeldPool pool;
  tp::Collector<int> results(pool);
  pollfd ready{results.fd(), POLLIN, 0};
  results.submit([]() -> int { throw Broken{}; }, tp::Priority::low);
  results.submit([] { return 2; });
  results.submit([] { return 1; }, tp::Priority::high);
  CHECK(!results.next(1ms) && poll(&ready, 1, 0) == 0);
  pool.open();
  CHECK(poll(&ready, 1, -1) == 1);
  CHECK(results.next() == 1);
  CHECK(results.next() == 2);
  CHECK_THROWS(Broken, results.next());
  CHECK(!results.next());
}

TEST(a_collector_releases_refused_queued_and_uncollected_tasks) {
  Ends ends;
  const auto value = std::make_shared<int>();
  HeldPool pool(threads(1, 1, tp::Policy::caller_runs));
  {
    tp::Collector<std::shared_ptr<int>> results(pool);
    const auto task = [&] { return [&, count = ends.task()] { return count(), value; }; };
    results.submit(task());
    results.submit(task());
    pool.set_policy(tp::Policy::abort);
    CHECK_STATUS(rejected, results.submit(task()));
    CHECK(value.use_count() == 2);
  }
  CHECK(ends.are(1, 3) && value.use_count() == 1);
}

TEST(parallel_for_covers_each_index_once) {
  tp::Executor pool(threads(4));
  std::vector<int> visits(10000);
  pool.parallel_for(0, visits.size(), [&](std::size_t index) { ++visits[index]; });
  const auto visit_range = [&](std::size_t first, std::size_t last) {
    while (first < last) ++visits[first++];
  };
  pool.parallel_for(0, visits.size(), visit_range, 7);
  CHECK(visits == std::vector<int>(10000, 2));
}

TEST(parallel_for_rethrows_or_reports_a_failure) {
  tp::Executor pool(threads(4));
  CHECK_THROWS(Broken, pool.parallel_for(0, 1000, [](std::size_t) { break_down(); }));
  CHECK_STATUS(failed, pool.parallel_for(0, 1000, [](std::size_t) { tp::this_task::fail(1); }));
}
