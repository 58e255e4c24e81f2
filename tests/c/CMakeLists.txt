# Every C test is built three ways, and each way is a ctest label. Only the test is instrumented: the library is the
# ordinary release build, as it is in a user's program.
find_package(Threads REQUIRED)

set(variants plain asan tsan)
set(asan_flags -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
set(asan_environment ASAN_OPTIONS=detect_leaks=1:detect_stack_use_after_return=1 UBSAN_OPTIONS=print_stacktrace=1)
set(tsan_flags -fsanitize=thread)
set(tsan_environment TSAN_OPTIONS=halt_on_error=1:atexit_sleep_ms=0)

file(GLOB harness_sources CONFIGURE_DEPENDS support/*.c)
foreach(variant IN LISTS variants)
  set(harness tp_harness_${variant})
  add_library(${harness} STATIC ${harness_sources})
  target_include_directories(${harness} PUBLIC support "${PROJECT_SOURCE_DIR}/include")
  target_compile_options(${harness} PUBLIC -g -O1 ${${variant}_flags})
  target_link_options(${harness} PUBLIC ${${variant}_flags})
  target_link_libraries(${harness} PUBLIC tp_warnings Threads::Threads)
endforeach()

# add_c_test(FOLDER NAME SOURCES file... [STATIC] [WRAP function...] [EXCEPT variant...] [DEFINITIONS name=value...])
#
# Builds the programs FOLDER_NAME_VARIANT and registers the tests c.FOLDER.NAME.VARIANT. STATIC links the static library.
# WRAP sends every call of a function, the static library's too, to the test's __wrap_FUNCTION.
function(add_c_test folder name)
  cmake_parse_arguments(PARSE_ARGV 2 test STATIC "" "SOURCES;WRAP;EXCEPT;DEFINITIONS")
  list(TRANSFORM test_WRAP PREPEND LINKER:--wrap=)
  list(REMOVE_ITEM variants ${test_EXCEPT} "")
  foreach(variant IN LISTS variants)
    set(program ${folder}_${name}_${variant})
    add_executable(${program} ${test_SOURCES})
    target_compile_definitions(${program} PRIVATE ${test_DEFINITIONS})
    target_link_options(${program} PRIVATE ${test_WRAP})
    target_link_libraries(${program} PRIVATE tp_harness_${variant}
                                             $<IF:$<BOOL:${test_STATIC}>,tp::executor_static,tp::executor>)
    add_test(NAME c.${folder}.${name}.${variant} COMMAND ${program}
             WORKING_DIRECTORY "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${folder}")
    set_tests_properties(c.${folder}.${name}.${variant} PROPERTIES LABELS ${variant} TIMEOUT 600
                                                                   ENVIRONMENT "${${variant}_environment}")
  endforeach()
endfunction()

# Makes a test of each .c file in a folder. The variable NAME_options holds any further arguments for add_c_test.
function(add_c_tests_in folder)
  file(GLOB sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${folder}/*.c")
  foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    add_c_test(${folder} ${name} ${${name}_options} SOURCES "${source}")
  endforeach()
endfunction()

add_c_tests_in(executor)
add_c_tests_in(layers)
add_c_tests_in(jdk)
add_subdirectory(host)
add_subdirectory(sanitizer)
add_subdirectory(stress)
