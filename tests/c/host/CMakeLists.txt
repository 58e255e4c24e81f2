file(GLOB host_support CONFIGURE_DEPENDS support/*.c)
foreach(variant IN LISTS variants)
  target_sources(tp_harness_${variant} PRIVATE ${host_support})
endforeach()

# The sanitizers reserve terabytes of address space, so they cannot run under RLIMIT_AS.
set(flood_options EXCEPT asan tsan)
set(no_memory_options EXCEPT asan tsan STATIC WRAP pthread_create)
# ThreadSanitizer does not support starting a thread in the child of a process with threads.
set(pool_after_fork_options EXCEPT tsan)
set(thread_failure_options STATIC WRAP pthread_create)
set(wall_clock_options STATIC WRAP clock_gettime gettimeofday syscall clock_nanosleep pthread_cond_timedwait
                       sem_timedwait)
set(unwinding_options SOURCES fixtures/exceptions.cpp)

add_library(plugin_shared MODULE fixtures/plugin.c)
target_link_libraries(plugin_shared PRIVATE tp::executor tp_warnings)
add_library(plugin_static MODULE fixtures/plugin.c)
target_link_libraries(plugin_static PRIVATE tp::executor_static tp_warnings)
# The program takes the static library for its harness, so that only a plugin ever loads the shared one.
set(unloading_options STATIC DEFINITIONS "PLUGIN_SHARED=\"$<TARGET_FILE:plugin_shared>\""
                      "PLUGIN_STATIC=\"$<TARGET_FILE:plugin_static>\"")

add_c_tests_in(host)

foreach(variant IN LISTS variants)
  add_dependencies(host_unloading_${variant} plugin_shared plugin_static)
  target_link_libraries(host_unloading_${variant} PRIVATE ${CMAKE_DL_LIBS})
endforeach()
