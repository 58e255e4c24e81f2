// Boost.Asio's thread_pool.
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/asio/use_future.hpp>

#include "../driver.hpp"

using namespace bench;
namespace asio = boost::asio;

class Asio {
  using PoolTimer = asio::steady_timer::rebind_executor<asio::thread_pool::executor_type>::other;

 public:
  using Future = std::future<void>;
  using Timer = std::unique_ptr<PoolTimer>;

  explicit Asio(const Command &command) : pool_(command.workers()) {}

  template <Task task>
  void execute(void *arg) {
    asio::post(pool_, [arg] { task(arg); });
  }

  template <Task task>
  Future submit(void *arg) {
    return asio::post(pool_, asio::use_future([arg] { task(arg); }));
  }

  void wait(Future &future) { future.get(); }

  template <Task task>
  Timer schedule(uint64_t delay_ns) {
    auto timer = std::make_unique<PoolTimer>(pool_.get_executor(), std::chrono::nanoseconds(delay_ns));
    timer->async_wait([](boost::system::error_code cancelled) {
      if (!cancelled) task(nullptr);
    });
    return timer;
  }

  bool cancel(Timer &timer) { return timer->cancel() == 1; }

 private:
  asio::thread_pool pool_;
};

int main(int argc, char **argv) { return drive<Asio>(Command(argc, argv)); }
