// Compiled as C99 and as C++11. The header stands alone, can be included twice, and its times do not overflow.
#include <tp_executor.h>

typedef char times_are_64_bit[sizeof(TP_MICROSECOND) == 8 && 5 * TP_SECOND > UINT32_MAX ? 1 : -1];

#include <tp_executor.h>
