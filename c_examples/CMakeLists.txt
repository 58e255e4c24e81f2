find_package(ZLIB)
find_program(TP_VALGRIND valgrind)

set(under_valgrind "${TP_VALGRIND}" --quiet --error-exitcode=99 --leak-check=full --fair-sched=yes
                   --errors-for-leak-kinds=definite,indirect,possible)

# Builds NAME.c, and runs tests/test_NAME.py on it plainly and under Valgrind.
function(tp_add_example name)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} PRIVATE tp::executor tp_warnings ${ARGN})

  set(run_tests_on python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/tests/test_${name}.py")
  add_test(NAME example.${name} COMMAND ${run_tests_on} $<TARGET_FILE:${name}>)
  add_test(NAME example.${name}.valgrind COMMAND ${run_tests_on} ${under_valgrind} $<TARGET_FILE:${name}>)
  if(NOT TP_VALGRIND)
    set_tests_properties(example.${name}.valgrind PROPERTIES DISABLED TRUE)
  endif()
endfunction()

tp_add_example(minimal)
tp_add_example(checksum_directory)
tp_add_example(epoll_server)
tp_add_example(prometheus_monitor)
if(ZLIB_FOUND)
  tp_add_example(parallel_gzip ZLIB::ZLIB)
endif()
