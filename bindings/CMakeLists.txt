# The wrappers' examples, and the Go and Zig tests. Every cache and output stays in the build tree.

set(docs "${PROJECT_SOURCE_DIR}/docs")
set(out "${CMAKE_CURRENT_BINARY_DIR}")

# add_wrapper_test(LANGUAGE.NAME command...) runs the command in that language's folder.
function(add_wrapper_test name)
  string(REGEX MATCH "^[a-z]+" language ${name})
  add_test(NAME ${name} COMMAND ${ARGN} WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/${language}")
  set(environment "PKG_CONFIG_PATH=${TP_BUILD_PKG_CONFIG_DIR}" "LD_LIBRARY_PATH=${TP_LIBRARY_DIR}"
                  ${${language}_environment})
  set_tests_properties(${name} PROPERTIES LABELS ${language} ENVIRONMENT "${environment}" TIMEOUT 900)
endfunction()

# Stands in for the tests of a language whose toolchain is missing.
function(add_missing_toolchain_test language)
  message(WARNING "${language} is not on PATH, so its wrapper will NOT be tested")
  add_test(NAME ${language}.toolchain
           COMMAND sh -c "echo '${language} is not on PATH'; [ \"$CI\" = true ] && exit 1; exit 77")
  set_tests_properties(${language}.toolchain PROPERTIES LABELS ${language} SKIP_RETURN_CODE 77)
endfunction()

# write_doc_blocks(LANGUAGE file...) writes the code blocks of that language's page to the files, one each.
function(write_doc_blocks language)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${docs}/${language}.md")
  file(READ "${docs}/${language}.md" page)
  foreach(file IN LISTS ARGN)
    if(NOT page MATCHES "```${language}\n([^`]*)```(.*)")
      message(FATAL_ERROR "docs/${language}.md has no code block for ${file}")
    endif()
    file(WRITE "${file}" "${CMAKE_MATCH_1}")
    set(page "${CMAKE_MATCH_2}")
  endforeach()
  if(page MATCHES "```${language}\n")
    message(FATAL_ERROR "docs/${language}.md has a code block that no test compiles")
  endif()
endfunction()

# An example passes if it prints what a standard tool prints for the same files.
function(add_example_test language example reference)
  add_wrapper_test(${language}.example bash -c
                   "set -e -o pipefail\n${example} \"$@\" | diff - <(for file\ndo ${reference} \"$file\"\ndone)" --
                   "${docs}/cpp.md" "${docs}/go.md" "${docs}/zig.md")
endfunction()

add_executable(count_lines cpp/count_lines.cpp)
target_link_libraries(count_lines PRIVATE tp::executor tp_warnings)
add_example_test(cpp "'$<TARGET_FILE:count_lines>'" "wc -l")

find_program(TP_GO go)
find_program(TP_GOFMT gofmt)
if(TP_GO AND TP_GOFMT)
  # Go's cache does not see the C header change, so the header's hash goes into a flag that it does see.
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${TP_INCLUDE_DIR}/tp_executor.h")
  file(MD5 "${TP_INCLUDE_DIR}/tp_executor.h" header_hash)
  set(go_environment CGO_ENABLED=1 "CC=${CMAKE_C_COMPILER}" "CGO_CFLAGS=-O2 -DTP_HEADER_${header_hash}"
                     "GOCACHE=${out}/go-cache" GOFLAGS=-buildvcs=false GOTOOLCHAIN=local GOPROXY=off)
  add_wrapper_test(go.test "${TP_GO}" test -count=1 ./...)
  # The race detector and cgo's strictest pointer checks share a run, since each recompiles the standard library.
  add_wrapper_test(go.race "${CMAKE_COMMAND}" -E env GOEXPERIMENT=cgocheck2 "${TP_GO}" test -count=1 -race ./...)
  add_wrapper_test(go.vet "${TP_GO}" vet ./...)
  add_wrapper_test(go.fmt bash -c "set -o pipefail\n\"$0\" -d . | diff /dev/null -" "${TP_GOFMT}")
  add_example_test(go "'${TP_GO}' run ./example" sha256sum)
  write_doc_blocks(go "${out}/go-docs/main.go")
  add_wrapper_test(go.docs "${TP_GO}" run "${out}/go-docs/main.go")
else()
  add_missing_toolchain_test(go)
endif()

find_program(TP_ZIG zig)
if(TP_ZIG)
  # Zig compiles its own build tools on first use: in seconds with ZIG_DEBUG_CMD, in minutes without.
  set(zig_environment ZIG_DEBUG_CMD=1 "ZIG_GLOBAL_CACHE_DIR=${out}/zig-cache" "ZIG_LOCAL_CACHE_DIR=${out}/zig-cache")
  add_wrapper_test(zig.test "${TP_ZIG}" build test --summary all)
  add_wrapper_test(zig.fmt "${TP_ZIG}" fmt --check .)
  add_wrapper_test(zig.example "${TP_ZIG}" build example -- 1000000)
  set_tests_properties(zig.example PROPERTIES PASS_REGULAR_EXPRESSION "(^|\n)78498 primes below 1000000\n")

  # The page's code is a package of its own that depends on ours, as a user's is.
  set(consumer "${out}/zig-docs")
  write_doc_blocks(zig "${consumer}/build.zig" "${consumer}/main.zig")
  file(RELATIVE_PATH package "${consumer}" "${CMAKE_CURRENT_SOURCE_DIR}/zig")
  file(WRITE "${consumer}/build.zig.zon"
       ".{ .name = .app, .version = \"0.0.0\", .fingerprint = 0xc96e70cf00000001, .paths = .{\"\"},
           .dependencies = .{ .tp_executor = .{ .path = \"${package}\" } } }\n")
  add_wrapper_test(zig.docs "${TP_ZIG}" build run --build-file "${consumer}/build.zig")
  # The first to run fills the cache for the others.
  set_tests_properties(zig.test zig.example zig.docs PROPERTIES RESOURCE_LOCK zig_cache)
else()
  add_missing_toolchain_test(zig)
endif()
