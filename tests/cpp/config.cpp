// The configuration, the setters and the statistics.
#include <pthread.h>

#include <cmath>

#include "support.hpp"

TEST(durations_round_up_and_saturate) {
  using Seconds = std::chrono::duration<double>;
  CHECK(tp::Duration(3ms).nanoseconds() == 3 * TP_MILLISECOND);
  CHECK(tp::Duration(Seconds(1.5)).nanoseconds() == 1500 * TP_MILLISECOND);
  CHECK(tp::Duration(std::chrono::duration<int, std::pico>(1)).nanoseconds() == 1);
  CHECK(tp::Duration(-1h).nanoseconds() == 0);
  CHECK(tp::Duration(Seconds(NAN)).nanoseconds() == 0);
  CHECK(tp::Duration(std::chrono::hours::max()).nanoseconds() == TP_FOREVER);
  CHECK(tp::forever.nanoseconds() == TP_FOREVER);
}

TEST(a_bad_configuration_is_explained_and_its_hooks_are_released) {
  const auto captured = std::make_shared<int>();
  tp::Config config = threads(8);
  config.max_threads = 4;
  config.on_terminated = [captured] {};
  const auto error = thrown_by<tp::Error>([&] { tp::Executor pool(config); });
  CHECK(error && error->status() == tp::Status::invalid_argument);
  CHECK(std::string(error->what()).find("core_threads (8)") != std::string::npos);
  CHECK(captured.use_count() == 2);
}

TEST(the_configuration_reaches_the_pool) {
  tp::Config config = threads(0, 5);
  config.max_threads = 3;
  config.keep_alive = 1h;
  config.timing = true;
  config.growth = tp::Growth::threads_first;
  config.name = "named";
  config.stack_size = 32 << 20;
  HeldPool pool(config);
  auto worker = pool.submit([&] {
    char name[16];
    pthread_attr_t attributes;
    std::size_t stack_size = 0;
    pthread_getname_np(pthread_self(), name, sizeof name);
    pthread_getattr_np(pthread_self(), &attributes);
    pthread_attr_getstacksize(&attributes, &stack_size);
    pthread_attr_destroy(&attributes);
    CHECK(stack_size >= 32 << 20 && pool.worker_index() == 1u);
    return std::string(name);
  });
  CHECK(worker.get() == "named-2");
  CHECK(!pool.worker_index());
  pool.drain();
  const tp::Stats stats = pool.stats();
  CHECK(stats.core_threads == 0 && stats.max_threads == 3 && stats.queue_capacity == 5);
  CHECK(stats.keep_alive_ns == 3600 * TP_SECOND && stats.run_time.count == 2);
}

TEST(the_setters_reach_the_pool) {
  Ends ends;
  tp::Executor pool(threads(1));
  pool.resize(2, 4);
  CHECK(pool.prestart() == 2);
  pool.set_keep_alive(2h);
  pool.set_core_timeout(true);
  CHECK_STATUS(invalid_argument, pool.set_keep_alive(0s));
  pool.set_queue_capacity(1);
  pool.set_policy(tp::Policy::discard);
  pool.pause();
  pool.execute(ends.task());
  pool.execute(ends.task());
  CHECK(!pool.wait_idle(1ms) && ends.are(0, 1));
  pool.resume();
  CHECK(pool.wait_idle() && ends.are(1, 2));
  CHECK(pool.stats().max_threads == 4 && pool.stats().keep_alive_ns == 7200 * TP_SECOND);
}

TEST(every_hook_is_called_in_order_and_then_released) {
  const auto events = std::make_shared<std::string>();
  {
    tp::Config config = threads(1, 1, tp::Policy::discard);
    config.on_thread_start = [events](std::uint32_t) { *events += '('; };
    config.on_thread_stop = [events](std::uint32_t) { *events += ')'; };
    config.before_task = [events](const tp_task_t &) { *events += '<'; };
    config.after_task = [events](const tp_task_t &, std::int32_t code) { *events += std::to_string(code) + '>'; };
    config.on_discard = [events](const tp_task_t &) { *events += 'd'; };
    config.on_terminated = [events] { *events += '.'; };
    HeldPool pool(config);
    pool.execute([] { tp::this_task::fail(7); });
    pool.execute([] {});
  }
  CHECK(*events == "(<d0><7>).");
  CHECK(events.use_count() == 1);
}
