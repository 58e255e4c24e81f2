find_package(Threads REQUIRED)

function(add_cpp_test name variant)
  set(program cpp_${name}_${variant})
  add_executable(${program} main.cpp ${ARGN})
  target_compile_options(${program} PRIVATE -Wpedantic ${${variant}_flags})
  target_link_options(${program} PRIVATE ${${variant}_flags})
  target_link_libraries(${program} PRIVATE tp::executor tp_warnings Threads::Threads)
  # An imported target's headers count as system headers, whose warnings are hidden.
  set_target_properties(${program} PROPERTIES NO_SYSTEM_FROM_IMPORTED TRUE)
  add_test(NAME cpp.${name}.${variant} COMMAND ${program})
  set_tests_properties(cpp.${name}.${variant} PROPERTIES LABELS "cpp;${variant}" TIMEOUT 300)
endfunction()

set(plain_flags -O2)
set(asan_flags -g1 -fsanitize=address,undefined -fno-sanitize-recover=all)
set(tsan_flags -g1 -fsanitize=thread)

foreach(variant plain asan tsan)
  add_cpp_test(wrapper ${variant} config.cpp exceptions.cpp execute.cpp futures.cpp groups.cpp)
endforeach()
add_cpp_test(allocations plain allocations.cpp)
add_cpp_test(unhandled plain unhandled.cpp)
