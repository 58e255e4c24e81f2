// Runs every case, or the one named on the command line.
#include "support.hpp"

int main(int argc, char **argv) {
  int ran = 0;
  for (const auto &[name, run] : cases) {
    if (argc > 1 && std::string(argv[1]) != name) continue;
    std::fprintf(stderr, "%s\n", name);
    run();
    ++ran;
  }
  CHECK(ran > 0);
}
