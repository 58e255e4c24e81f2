#define _GNU_SOURCE
#include <dirent.h>

#include "host.h"

typedef struct {
  char text[256];
} field_t;

// Empty if the thread has gone.
static field_t status_field(pid_t thread, const char *name) {
  field_t value = {""};
  char path[64], line[sizeof value.text];
  snprintf(path, sizeof path, "/proc/self/task/%d/status", thread);
  FILE *file = fopen(path, "r");
  if (!file) return value;
  size_t length = strlen(name);
  while (fgets(line, sizeof line, file)) {
    if (strncmp(line, name, length) == 0 && line[length] == ':') strcpy(value.text, line + length + strlen(":\t"));
  }
  fclose(file);
  return value;
}

int threads_named(const char *prefix, pid_t *threads, int room) {
  DIR *folder = opendir("/proc/self/task");
  CHECK(folder);
  int count = 0;
  for (struct dirent *entry; (entry = readdir(folder));) {
    pid_t thread = atoi(entry->d_name);
    if (thread == 0 || strncmp(status_field(thread, "Name").text, prefix, strlen(prefix)) != 0) continue;
    if (count < room) threads[count] = thread;
    count++;
  }
  closedir(folder);
  return count;
}

uint64_t thread_number(pid_t thread, const char *field, int base) {
  field_t value = status_field(thread, field);
  CHECK(value.text[0]);
  return strtoull(value.text, NULL, base);
}

bool thread_is_asleep(pid_t thread) { return status_field(thread, "State").text[0] == 'S'; }

void run_on_threads(int count, void (*body)(void *arg), void *arg) {
  pthread_t threads[count];
  for (int i = 0; i < count; i++) threads[i] = start_thread(body, arg);
  for (int i = 0; i < count; i++) join_thread(threads[i]);
}

void jitter(unsigned *seed, uint64_t limit_ns) {
  uint64_t end = now_ns() + (uint64_t)rand_r(seed) % limit_ns;
  while (now_ns() < end) continue;
}
