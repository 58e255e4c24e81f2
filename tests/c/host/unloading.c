// A plugin can be loaded, use a pool, free it and be unloaded, again and again.
#define _GNU_SOURCE
#include <dlfcn.h>

#include "support/host.h"

static void load_use_and_unload(void *path) {
  void *plugin = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  if (!plugin) FAIL("%s", dlerror());
  int (*plugin_run)(int tasks) = (int (*)(int))dlsym(plugin, "plugin_run");
  CHECK(plugin_run);
  CHECK_EQ(plugin_run(10), 10);
  CHECK_EQ(dlclose(plugin), 0);
}

static void check_reloading(char *path) {
  run_on_threads(1, load_use_and_unload, path);
  int64_t before = resident_bytes();
  // More rounds than a process has thread-specific keys. A thread that ends after the unload runs its destructors then.
  for (long i = 0; i < scaled(1100); i++) run_on_threads(1, load_use_and_unload, path);
  for (long i = 0; i < scaled(100); i++) load_use_and_unload(path);
  CHECK_MEMORY_GROWTH(before, 4 * MEBIBYTE);
  WAIT_UNTIL_EQ(threads_named("plugin", NULL, 0), 0);
  // A fork handler left behind would be called here.
  CHECK_EQ(run_in_child(do_nothing, NULL), 0);
}

static void a_plugin_on_the_shared_library(void) { check_reloading(PLUGIN_SHARED); }
static void a_plugin_with_the_static_library_inside(void) { check_reloading(PLUGIN_STATIC); }

TEST_MAIN(CASE(a_plugin_on_the_shared_library), CASE(a_plugin_with_the_static_library_inside))
