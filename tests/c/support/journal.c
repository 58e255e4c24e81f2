#include "journal.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char notes[4096];

void notef(const char *format, ...) {
  pthread_mutex_lock(&lock);
  size_t used = strlen(notes);
  CHECK_LT(used, sizeof notes / 2);
  if (used > 0) notes[used++] = ' ';
  va_list values;
  va_start(values, format);
  vsnprintf(notes + used, sizeof notes - used, format, values);
  va_end(values);
  pthread_mutex_unlock(&lock);
}

void note_run(void *word) { notef("%s", (const char *)word); }

void note_discard(void *word) { notef("~%s", (const char *)word); }

void note_hand_back(const tp_task_t *task, void *user) {
  (void)user;
  notef("^%s", (const char *)task->arg);
}

void check_notes_at(const char *file, int line, const char *expected) {
  pthread_mutex_lock(&lock);
  check_text_at(file, line, notes, expected);
  notes[0] = '\0';
  pthread_mutex_unlock(&lock);
}
