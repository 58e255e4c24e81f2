# Builds the crate and lays it out in the build tree as it is once installed.

find_program(TP_CARGO cargo REQUIRED)

set(TP_CARGO_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo")
set(TP_LIBRARY_DIR "${PROJECT_BINARY_DIR}/lib")
set(TP_INCLUDE_DIR "${PROJECT_SOURCE_DIR}/include")
set(TP_SONAME "libtp_executor.so.${PROJECT_VERSION_MAJOR}")
set(TP_SHARED_NAME "libtp_executor.so.${PROJECT_VERSION}")
# What Rust's standard library needs beyond the compiler's default libraries.
set(TP_STATIC_DEPENDENCIES -lpthread -ldl -lm -lrt -lutil)

# Always runs: only cargo knows whether the crate is up to date.
add_custom_target(
  tp_executor_cargo ALL
  COMMAND "${TP_CARGO}" build --release --locked --lib --target-dir "${TP_CARGO_TARGET_DIR}"
  COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${TP_CARGO_TARGET_DIR}/release/libtp_executor.so"
          "${TP_LIBRARY_DIR}/${TP_SHARED_NAME}"
  COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${TP_CARGO_TARGET_DIR}/release/libtp_executor.a" "${TP_LIBRARY_DIR}"
  BYPRODUCTS "${TP_LIBRARY_DIR}/${TP_SHARED_NAME}" "${TP_LIBRARY_DIR}/libtp_executor.a"
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  USES_TERMINAL VERBATIM)

file(MAKE_DIRECTORY "${TP_LIBRARY_DIR}")
file(CREATE_LINK "${TP_SHARED_NAME}" "${TP_LIBRARY_DIR}/${TP_SONAME}" SYMBOLIC)
file(CREATE_LINK "${TP_SONAME}" "${TP_LIBRARY_DIR}/libtp_executor.so" SYMBOLIC)

include("${CMAKE_CURRENT_LIST_DIR}/tp_executor-targets.cmake")
tp_executor_import_targets("${TP_LIBRARY_DIR}" "${TP_INCLUDE_DIR}" "${TP_SHARED_NAME}" "${TP_SONAME}"
                           "${TP_STATIC_DEPENDENCIES}")
# A parent project must see them too.
set_target_properties(tp::executor tp::executor_static PROPERTIES IMPORTED_GLOBAL TRUE)
add_dependencies(tp::executor tp_executor_cargo)
add_dependencies(tp::executor_static tp_executor_cargo)

function(tp_write_pkg_config directory libdir includedir link_options)
  string(REPLACE " " "\\ " libdir "${libdir}")
  string(REPLACE " " "\\ " includedir "${includedir}")
  list(JOIN TP_STATIC_DEPENDENCIES " " private_libraries)
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/tp_executor.pc.in" "${directory}/tp_executor.pc" @ONLY)
endfunction()

# The run path lets a program built against the build tree start without LD_LIBRARY_PATH.
set(TP_BUILD_PKG_CONFIG_DIR "${PROJECT_BINARY_DIR}/pkgconfig")
tp_write_pkg_config("${TP_BUILD_PKG_CONFIG_DIR}" "${TP_LIBRARY_DIR}" "${TP_INCLUDE_DIR}" "-Wl,-rpath,\${libdir} ")
