// Checks that work on any thread. A failed one prints its place and values, then aborts.
#ifndef TESTS_CHECK_H
#define TESTS_CHECK_H

#include <inttypes.h>
#include <tp_executor.h>

_Noreturn void fail_at(const char *file, int line, const char *format, ...) __attribute__((format(printf, 3, 4)));
void check_status_at(const char *file, int line, const char *call, tp_status_t actual, tp_status_t expected);
void check_text_at(const char *file, int line, const char *actual, const char *expected);
void check_contains_at(const char *file, int line, const char *text, const char *part);

#define FAIL(...) fail_at(__FILE__, __LINE__, __VA_ARGS__)
#define CHECK(condition) ((condition) ? (void)0 : FAIL("%s is false", #condition))

// Compares two integers as int64_t, evaluating each once.
#define CHECK_THAT(left, op, right)                                                               \
  do {                                                                                            \
    int64_t left_ = (int64_t)(left), right_ = (int64_t)(right);                                   \
    if (!(left_ op right_)) {                                                                     \
      FAIL("%s %s %s is false: %" PRId64 " against %" PRId64, #left, #op, #right, left_, right_); \
    }                                                                                             \
  } while (0)
#define CHECK_EQ(left, right) CHECK_THAT(left, ==, right)
#define CHECK_NE(left, right) CHECK_THAT(left, !=, right)
#define CHECK_LT(left, right) CHECK_THAT(left, <, right)
#define CHECK_LE(left, right) CHECK_THAT(left, <=, right)
#define CHECK_GT(left, right) CHECK_THAT(left, >, right)
#define CHECK_GE(left, right) CHECK_THAT(left, >=, right)

#define CHECK_STATUS(call, expected) check_status_at(__FILE__, __LINE__, #call, (call), (expected))
#define CHECK_OK(call) check_status_at(__FILE__, __LINE__, #call, (call), TP_OK)
#define CHECK_TEXT(actual, expected) check_text_at(__FILE__, __LINE__, (actual), (expected))
#define CHECK_CONTAINS(text, part) check_contains_at(__FILE__, __LINE__, (text), (part))

#endif
