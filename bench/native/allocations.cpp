// Counts the library's allocations in the steady state. A program of its own, so that no timed driver wraps malloc.
#include <malloc.h>

#include <cerrno>

#include "pools/ours.hpp"
#include "workloads/throughput.hpp"

static std::atomic<uint64_t> allocations;

static void *counted(void *memory) {
  allocations++;
  return memory;
}

extern "C" {
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *old, size_t size);

void *malloc(size_t size) noexcept { return counted(__libc_malloc(size)); }
void *calloc(size_t count, size_t size) noexcept { return counted(__libc_calloc(count, size)); }
void *realloc(void *old, size_t size) noexcept { return counted(__libc_realloc(old, size)); }
int posix_memalign(void **memory, size_t alignment, size_t size) noexcept {
  *memory = counted(memalign(alignment, size));
  return *memory ? 0 : ENOMEM;
}
}

using namespace bench;

int main(int argc, char **argv) {
  const Command command(argc, argv);
  constexpr uint64_t kBursts = 200;
  const uint64_t size = command.count("size", 500);
  const uint64_t at_start = allocations;
  Ours pool(command);
  if (allocations == at_start) fail("the library's allocations are not being seen");
  const auto allocations_in_bursts = [&] {
    const uint64_t before = allocations;
    for (uint64_t i = 0; i < kBursts; i++) {
      execute_range<empty_task>(pool, 0, size);
      Tally::await(size);
    }
    return allocations - before;
  };
  allocations_in_bursts();
  report("allocations", 1000.0 * allocations_in_bursts() / (kBursts * size));
}
