// Counts the lines of the files named on the command line, several at a time, and prints the counts in order.
#include <algorithm>
#include <fstream>
#include <iostream>
#include <iterator>
#include <tp_executor.hpp>

static std::ptrdiff_t count_lines(const std::string &path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot be opened");
  return std::count(std::istreambuf_iterator<char>(file), {}, '\n');
}

int main(int argc, char **argv) {
  const std::vector<std::string> paths(argv + 1, argv + argc);

  tp::Config config;
  config.queue_capacity = 16;
  config.policy = tp::Policy::block;
  tp::Executor pool(config);

  std::vector<tp::Future<std::ptrdiff_t>> counts;
  for (const std::string &path : paths) counts.push_back(pool.submit([&path] { return count_lines(path); }));

  int exit_code = 0;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    try {
      std::cout << counts[i].get() << ' ' << paths[i] << '\n';
    } catch (const std::exception &error) {
      std::cerr << paths[i] << ": " << error.what() << '\n';
      exit_code = 1;
    }
  }
  return exit_code;
}
