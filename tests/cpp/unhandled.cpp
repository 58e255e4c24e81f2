// With no handler, a task's exception reaches std::terminate.
#include "support.hpp"

TEST(an_unhandled_exception_terminates) {
  std::set_terminate([] {
    CHECK_THROWS(Broken, std::rethrow_exception(std::current_exception()));
    std::_Exit(EXIT_SUCCESS);
  });
  tp::Executor().execute(break_down);
  CHECK(!"the exception was swallowed");
}
