#include "_cgo_export.h"

static void run(void *id) { bareTask((uintptr_t)id); }

tp_status_t bare_execute(tp_executor_t *pool, uintptr_t id) { return tp_execute(pool, run, (void *)id); }

void bare_call(uintptr_t id) { bareTask(id); }
