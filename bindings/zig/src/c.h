#include <tp_executor.h>
