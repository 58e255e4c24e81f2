// rayon's ThreadPool, through the static library in ../../rayon.
#include "../driver.hpp"

using namespace bench;

extern "C" {
struct RayonPool;
RayonPool *rayon_new(size_t workers);
void rayon_free(RayonPool *pool);
void rayon_spawn(const RayonPool *pool, Task task, void *arg);
void rayon_install(const RayonPool *pool, Task task, void *arg);
void rayon_join(Task task, void *own, void *forked);
void rayon_for(const RayonPool *pool, size_t size, Body body);
}

class Rayon {
 public:
  explicit Rayon(const Command &command) : pool_(rayon_new(command.workers())) {}
  Rayon(const Rayon &) = delete;
  ~Rayon() { rayon_free(pool_); }

  template <Task task>
  void execute(void *arg) {
    rayon_spawn(pool_, task, arg);
  }

  template <Task task>
  void invoke(void *arg) {
    rayon_install(pool_, task, arg);
  }

  template <Task task>
  void fork_join(void *forked, void *own) {
    rayon_join(task, own, forked);
  }

  template <Body body>
  void parallel_for(size_t size) {
    rayon_for(pool_, size, body);
  }

 private:
  RayonPool *pool_;
};

int main(int argc, char **argv) { return drive<Rayon>(Command(argc, argv)); }
