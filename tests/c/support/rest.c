#include "rest.h"

#include <dirent.h>
#include <sys/syscall.h>

typedef struct {
  int threads;
  int awake;
  int64_t switches;
} census_t;

static FILE *open_thread_file(int id, const char *name) {
  char path[64];
  snprintf(path, sizeof path, "/proc/self/task/%d/%s", id, name);
  return fopen(path, "r");
}

// A thread that backs off from a contended lock with a short sleep will go on by itself, so it is not at rest.
static bool is_backing_off(int id) {
  FILE *file = open_thread_file(id, "syscall");
  if (!file) return false;
  long number;
  bool naps = fscanf(file, "%ld", &number) == 1 && number == SYS_clock_nanosleep;
  fclose(file);
  return naps;
}

static void add_thread(census_t *census, int id) {
  char line[256], state = '?';
  FILE *status = open_thread_file(id, "status");
  if (status) {  // otherwise the thread has just ended, which counts as awake
    while (fgets(line, sizeof line, status)) {
      if (line[0] == 'S') sscanf(line, "State: %c", &state);
      if (strstr(line, "voluntary_ctxt_switches:")) census->switches += atoll(strchr(line, ':') + 1);
    }
    fclose(status);
  }
  census->threads++;
  census->awake += state != 'S' || is_backing_off(id);
}

static census_t take_census(void) {
  census_t census = {0};
  DIR *threads = opendir("/proc/self/task");
  CHECK(threads);
  for (struct dirent *entry; (entry = readdir(threads));) {
    int id = atoi(entry->d_name);
    if (id > 0 && id != gettid()) add_thread(&census, id);
  }
  closedir(threads);
  return census;
}

// One pass can miss a thread that is woken behind it. Two equal passes cannot.
static bool is_at_rest(void) {
  census_t first = take_census();
  if (first.awake > 0) return false;
  census_t second = take_census();
  return second.awake == 0 && second.threads == first.threads && second.switches == first.switches;
}

void await_rest(void) { WAIT_UNTIL(is_at_rest()); }

int threads_at_rest(void) {
  // ThreadSanitizer starts its thread with the program's first, so make every count include it.
  join_thread(start_thread(do_nothing, NULL));
  await_rest();
  return take_census().threads;
}

int64_t context_switches_of_others(void) { return take_census().switches; }
