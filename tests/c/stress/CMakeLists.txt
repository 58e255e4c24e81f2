file(GLOB sources CONFIGURE_DEPENDS *.c)
add_c_test(stress random_calls SOURCES ${sources} STATIC WRAP pthread_create malloc realloc posix_memalign syscall)
