// Compresses standard input to standard output on several threads.
//
// Each block becomes a gzip member, and members in a row are a valid gzip file. Blocks go round a fixed ring with a
// future each: waiting for the oldest before its place is reused keeps the output in order and the memory bounded.
#include <zlib.h>

#include "common.h"

enum {
  BLOCK_SIZE = 256 * 1024,
  MEMBER_SIZE = BLOCK_SIZE + BLOCK_SIZE / 64,  // incompressible data grows a little
  BLOCKS_PER_THREAD = 3,
  GZIP_WINDOW_BITS = MAX_WBITS + 16,
  ZLIB_MEMORY_LEVEL = 8,
};

struct block {
  tp_future_t *future;  // NULL while the block is free
  size_t input_length, member_length;
  unsigned char input[BLOCK_SIZE], member[MEMBER_SIZE];
};

static void compress_block(void *arg) {
  struct block *block = arg;
  z_stream stream = {
      .next_in = block->input, .avail_in = block->input_length, .next_out = block->member, .avail_out = MEMBER_SIZE};
  int result =
      deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW_BITS, ZLIB_MEMORY_LEVEL, Z_DEFAULT_STRATEGY);
  if (result == Z_OK) {
    result = deflate(&stream, Z_FINISH);
    block->member_length = stream.total_out;
    deflateEnd(&stream);
  }
  if (result != Z_STREAM_END) tp_fail(result == Z_OK ? Z_BUF_ERROR : result);
}

static bool read_and_submit(tp_executor_t *pool, struct block *block) {
  block->input_length = fread(block->input, 1, BLOCK_SIZE, stdin);
  if (ferror(stdin)) {
    warn("cannot read standard input");
    return false;
  }
  tp_status_t status = tp_submit(pool, &(tp_task_t){.run = compress_block, .arg = block}, &block->future);
  if (status != TP_OK) warnx("%s", tp_last_error());
  return status == TP_OK;
}

static bool wait_and_write(struct block *block) {
  if (block->future == NULL) return true;
  if (tp_future_wait(block->future, TP_FOREVER) != TP_OK) {
    warnx("cannot compress: %s", zError(tp_future_code(block->future)));
    return false;
  }
  tp_future_free(block->future);
  block->future = NULL;
  fwrite(block->member, 1, block->member_length, stdout);
  return flush_output();
}

static bool compress_stream(tp_executor_t *pool, struct block *ring, size_t ring_length) {
  size_t next = 0;
  do {  // empty input needs a member too
    struct block *block = &ring[next++ % ring_length];
    if (!wait_and_write(block) || !read_and_submit(pool, block)) return false;
  } while (!feof(stdin));

  for (size_t i = 0; i < ring_length; i++) {
    if (!wait_and_write(&ring[(next + i) % ring_length])) return false;
  }
  return true;
}

int main(int argc, char **argv) {
  if (argc > 2) errx(EXIT_USAGE, "usage: parallel_gzip [THREADS] < FILE > FILE.gz");

  tp_config_t config;
  tp_config_init(&config, sizeof config);
  config.name = "gzip";
  if (argc == 2) config.core_threads = number_argument("THREADS", argv[1], 1, 1024);
  tp_executor_t *pool;
  require_ok(tp_executor_new(&config, &pool));

  tp_stats_t stats;
  require_ok(tp_get_stats(pool, &stats, sizeof stats));
  size_t ring_length = (size_t)stats.max_threads * BLOCKS_PER_THREAD;
  struct block *ring = calloc(ring_length, sizeof *ring);
  if (ring == NULL) err(EXIT_FAILURE, "cannot allocate the blocks");

  bool compressed = compress_stream(pool, ring, ring_length);

  tp_executor_free(pool);  // after an error, this waits for the tasks that still use the ring
  for (size_t i = 0; i < ring_length; i++) tp_future_free(ring[i].future);
  free(ring);
  return compressed ? EXIT_SUCCESS : EXIT_FAILURE;
}
