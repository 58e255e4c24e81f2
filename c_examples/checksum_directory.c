// Prints "CRC SIZE PATH", as cksum does, for every regular file under a directory, in order of completion.
//
// The walk finds files faster than the workers read them. A bounded queue with TP_POLICY_BLOCK makes it wait, so the
// backlog stays small however large the tree is. Symbolic links and special files in the tree are passed over.
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <unistd.h>

#include "common.h"

enum { QUEUE_CAPACITY = 64 };

static uint32_t crc_table[256];
static atomic_size_t files_read, files_failed;

static void fill_crc_table(void) {
  const uint32_t posix_polynomial = 0x04c11db7;
  for (uint32_t byte = 0; byte < 256; byte++) {
    uint32_t crc = byte << 24;
    for (int bit = 0; bit < 8; bit++) crc = (crc << 1) ^ (crc >> 31 ? posix_polynomial : 0);
    crc_table[byte] = crc;
  }
}

static uint32_t crc_add(uint32_t crc, uint8_t byte) { return (crc << 8) ^ crc_table[(crc >> 24) ^ byte]; }

// Ends a line with a path. Escapes keep a strange name on its line and away from the terminal.
static void put_path(FILE *stream, const char *path) {
  for (const unsigned char *c = (const unsigned char *)path; *c != '\0'; c++) {
    if (*c < ' ' || *c == 0x7f || *c == '\\') {
      fprintf(stream, "\\%03o", *c);
    } else {
      putc(*c, stream);
    }
  }
  putc('\n', stream);
}

static void report_failure(const char *path, const char *reason) {
  files_failed++;
  flockfile(stderr);
  fprintf(stderr, "%s: %s: ", program_invocation_short_name, reason);
  put_path(stderr, path);
  funlockfile(stderr);
}

// Returns 0, or the errno of a failed read.
static int print_checksum(int fd, const char *path) {
  uint8_t buffer[64 * 1024];
  uint32_t crc = 0;
  uint64_t size = 0;
  for (ssize_t length; (length = read(fd, buffer, sizeof buffer)) != 0; size += length) {
    if (length < 0) return errno;
    for (ssize_t i = 0; i < length; i++) crc = crc_add(crc, buffer[i]);
  }
  for (uint64_t rest = size; rest != 0; rest >>= 8) crc = crc_add(crc, (uint8_t)rest);

  files_read++;
  flockfile(stdout);
  printf("%" PRIu32 " %" PRIu64 " ", ~crc, size);
  put_path(stdout, path);
  funlockfile(stdout);
  return 0;
}

// The task. It owns its path.
static void checksum_file(void *path) {
  int fd = open(path, O_RDONLY | O_NONBLOCK);  // does not hang if a pipe has taken the file's place
  int error = fd < 0 ? errno : print_checksum(fd, path);
  if (error != 0) report_failure(path, strerror(error));
  if (fd >= 0) close(fd);
  free(path);
}

static void submit_file(tp_executor_t *pool, const char *path) {
  char *copy = strdup(path);
  tp_status_t status = copy == NULL ? TP_NO_MEMORY : tp_execute(pool, checksum_file, copy);
  if (status != TP_OK) {
    report_failure(path, tp_status_str(status));
    free(copy);  // refused, so still ours
  }
}

static void submit_tree(tp_executor_t *pool, char *root) {
  FTS *walk = fts_open((char *[]){root, NULL}, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL);
  if (walk == NULL) {
    report_failure(root, strerror(errno));
    return;
  }
  while (!ferror(stdout)) {
    errno = 0;
    const FTSENT *entry = fts_read(walk);
    if (entry == NULL) {
      if (errno != 0) report_failure(root, strerror(errno));
      break;
    }
    if (entry->fts_info == FTS_F) {
      submit_file(pool, entry->fts_path);
    } else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_NS || entry->fts_info == FTS_ERR) {
      report_failure(entry->fts_path, strerror(entry->fts_errno));
    } else if (entry->fts_info == FTS_SLNONE && entry->fts_level == FTS_ROOTLEVEL) {
      report_failure(root, "Broken symbolic link");
    }
  }
  fts_close(walk);
}

int main(int argc, char **argv) {
  if (argc != 2) errx(EXIT_USAGE, "usage: checksum_directory DIRECTORY");
  fill_crc_table();

  tp_config_t config;
  tp_config_init(&config, sizeof config);
  config.name = "checksum";
  config.queue_capacity = QUEUE_CAPACITY;
  config.policy = TP_POLICY_BLOCK;
  tp_executor_t *pool;
  require_ok(tp_executor_new(&config, &pool));

  submit_tree(pool, argv[1]);
  require_ok(tp_wait_idle(pool, TP_FOREVER));
  tp_stats_t stats;
  require_ok(tp_get_stats(pool, &stats, sizeof stats));
  tp_executor_free(pool);

  if (!flush_output()) return EXIT_FAILURE;
  fprintf(stderr, "files read: %zu, failed: %zu, threads: %" PRIu32 ", waits for room in the queue: %" PRIu64 "\n",
          files_read, files_failed, stats.largest_threads, stats.rejected);
  return files_failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
