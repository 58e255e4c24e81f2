// One shared list of words, for checking in which order things happen.
#ifndef TESTS_JOURNAL_H
#define TESTS_JOURNAL_H

#include "harness.h"

void notef(const char *format, ...) __attribute__((format(printf, 1, 2)));
void note_run(void *word);                               // notes "word"
void note_discard(void *word);                           // notes "~word"
void note_hand_back(const tp_task_t *task, void *user);  // notes "^word"

#define NOTE_AT(word, level) \
  (&(tp_task_t){.run = note_run, .arg = (word), .discard = note_discard, .priority = (level)})
#define NOTE(word) NOTE_AT(word, TP_PRIORITY_NORMAL)

// Compares the words noted since the last check, joined by spaces.
#define CHECK_NOTES(expected) check_notes_at(__FILE__, __LINE__, expected)
void check_notes_at(const char *file, int line, const char *expected);

#endif
