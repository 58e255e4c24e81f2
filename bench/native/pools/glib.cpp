// GLib's GThreadPool, with threads of its own.
#include <glib.h>

#include "../driver.hpp"

using namespace bench;

class Glib {
 public:
  explicit Glib(const Command &command) : pool_(g_thread_pool_new(run, nullptr, command.workers(), TRUE, nullptr)) {}
  Glib(const Glib &) = delete;
  ~Glib() { g_thread_pool_free(pool_, FALSE, TRUE); }

  // A GThreadPool has one function. The low byte of the item names the task's, which spares GLib an allocation.
  template <Task task>
  void execute(void *arg) {
    static const uint64_t index = enrol(task);
    g_thread_pool_push(pool_, as_arg(as_id(arg) << 8 | index), nullptr);
  }

 private:
  static uint64_t enrol(Task task) {
    static std::atomic<uint64_t> enrolled;
    const uint64_t index = ++enrolled;  // never 0: an item must not be NULL
    tasks_.value[index] = task;
    return index;
  }

  static void run(void *item, void *) { tasks_.value[as_id(item) & 0xff](as_arg(as_id(item) >> 8)); }

  static inline Padded<Task[256]> tasks_;
  GThreadPool *pool_;
};

int main(int argc, char **argv) { return drive<Glib>(Command(argc, argv)); }
