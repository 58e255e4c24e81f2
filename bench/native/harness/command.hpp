// The drivers' protocol: WORKLOAD [NAME=VALUE ...] in, METRIC NUMBER lines out.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>

namespace bench {

[[noreturn]] inline void fail(const std::string &why) {
  std::fprintf(stderr, "%s\n", why.c_str());
  std::_Exit(1);
}

inline void report(const char *metric, double value) { std::printf("%s %.6g\n", metric, value); }

class Command {
 public:
  Command(int argc, char **argv) {
    if (argc < 2) fail("usage: DRIVER WORKLOAD [NAME=VALUE ...]");
    workload_ = argv[1];
    for (int i = 2; i < argc; i++) {
      const std::string word = argv[i];
      const size_t equals = word.find('=');
      if (equals == std::string::npos) fail("not NAME=VALUE: " + word);
      values_[word.substr(0, equals)] = word.substr(equals + 1);
    }
  }

  const std::string &workload() const { return workload_; }
  bool has(const std::string &name) const { return values_.contains(name); }
  std::string text(const std::string &name) const { return has(name) ? values_.at(name) : ""; }

  double number(const std::string &name, double fallback) const {
    if (!has(name)) return fallback;
    const char *digits = values_.at(name).c_str();
    char *end;
    const double value = std::strtod(digits, &end);
    if (end == digits || *end || !(value >= 0)) fail(name + " must be a number, 0 or more");
    return value;
  }

  uint64_t count(const std::string &name, uint64_t fallback) const { return number(name, fallback); }
  unsigned workers() const { return count("workers", 2); }
  unsigned producers() const { return count("producers", 1); }
  uint64_t tasks() const { return count("tasks", 1'000'000); }
  double budget_ns() const { return number("seconds", 0.1) * 1e9; }

 private:
  std::string workload_;
  std::map<std::string, std::string> values_;
};

}  // namespace bench
