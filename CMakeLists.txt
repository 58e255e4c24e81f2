cmake_minimum_required(VERSION 3.22)

# Cargo.toml is the one place that holds the version.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS Cargo.toml)
file(STRINGS Cargo.toml version_line REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" crate_version "${version_line}")

project(
  tp_executor
  VERSION "${crate_version}"
  DESCRIPTION "Java's ThreadPoolExecutor for C, C++, Go and Zig"
  LANGUAGES C)

option(TP_BUILD_TESTS "Build the examples and the tests" ${PROJECT_IS_TOP_LEVEL})
option(TP_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})

include(cmake/library.cmake)

if(TP_INSTALL)
  include(cmake/install.cmake)
endif()

if(TP_INSTALL AND PROJECT_IS_TOP_LEVEL)
  include(cmake/archives.cmake)
endif()

if(TP_BUILD_TESTS)
  enable_language(CXX)
  enable_testing()
  set(CMAKE_C_STANDARD 11)
  set(CMAKE_CXX_STANDARD 17)

  add_library(tp_warnings INTERFACE)
  target_compile_options(tp_warnings INTERFACE -Wall -Wextra -Werror)

  add_subdirectory(c_examples)
  add_subdirectory(tests)
  add_subdirectory(bindings)
endif()
