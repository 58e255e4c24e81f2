// The harness, and what the host-process tests add to it.
#ifndef TESTS_HOST_H
#define TESTS_HOST_H

#include "fixtures.h"
// The harness comes first, as it selects the C library's features.
#include "child.h"
#include "threads.h"
#include "waits.h"

#endif
