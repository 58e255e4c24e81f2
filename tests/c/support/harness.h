// Everything most C tests need. One that includes other system headers too defines _GNU_SOURCE above them.
#ifndef TESTS_HARNESS_H
#define TESTS_HARNESS_H

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "cases.h"
#include "check.h"
#include "gate.h"
#include "pool.h"
#include "probe.h"
#include "process.h"
#include "waiting.h"

#endif
