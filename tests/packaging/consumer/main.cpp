#include <iostream>
#include <tp_executor.hpp>

int main() {
  tp::Executor pool;
  std::cout << tp_version() << ' ' << pool.submit([] { return 42; }).get() << '\n';
}
