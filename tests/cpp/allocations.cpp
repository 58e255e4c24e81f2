// A program of its own, because it replaces operator new.
#include "support.hpp"

static thread_local int allocations = 0;
static thread_local bool out_of_memory = false;

[[gnu::noinline]] void *operator new(std::size_t size) {
  if (out_of_memory) throw std::bad_alloc();
  ++allocations;
  return std::malloc(size);
}
[[gnu::noinline]] void operator delete(void *memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void *memory, std::size_t) noexcept { std::free(memory); }

TEST(a_callable_that_fits_in_a_pointer_allocates_nothing) {
  static std::atomic<int> sum{0};
  int step = 10;
  tp::Executor pool;
  allocations = 0;
  pool.execute([] { ++sum; });
  pool.execute([&step] { sum += step; }, tp::Priority::high);
  CHECK(pool.try_execute([step] { sum += step * step; }));
  CHECK(allocations == 0);
  pool.execute([&step, factor = 100] { sum += step * factor; });
  CHECK(allocations == 1);
  pool.submit([&step] { sum += step * 1000; }).get();
  CHECK(allocations == 2);
  pool.wait_idle();
  CHECK(sum == 11111);
}

TEST(no_callable_leaks_when_memory_runs_out) {
  Ends ends;
  HeldPool pool;
  pool.execute(ends.task());
  out_of_memory = true;
  CHECK_THROWS(std::bad_alloc, pool.execute(ends.task()));
  CHECK_THROWS(std::bad_alloc, pool.submit(ends.task()));
  CHECK(pool.shutdown_now().empty());
  out_of_memory = false;
  CHECK(ends.are(0, 3));
}
