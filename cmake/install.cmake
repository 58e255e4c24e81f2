# Install rules. The CMake package and the pkg-config file find the rest relative to themselves, so a prefix can move.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(staging_dir "${PROJECT_BINARY_DIR}/to_install")
set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/tp_executor")

configure_package_config_file(
  "${CMAKE_CURRENT_LIST_DIR}/tp_executor-config.cmake.in" "${staging_dir}/tp_executor-config.cmake"
  INSTALL_DESTINATION "${package_dir}"
  PATH_VARS CMAKE_INSTALL_LIBDIR CMAKE_INSTALL_INCLUDEDIR
  NO_SET_AND_CHECK_MACRO)
write_basic_package_version_file("${staging_dir}/tp_executor-config-version.cmake" COMPATIBILITY SameMajorVersion)

file(RELATIVE_PATH pc_to_includedir "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
tp_write_pkg_config("${staging_dir}" "\${pcfiledir}/.." "\${pcfiledir}/${pc_to_includedir}" "")

install(
  DIRECTORY "${TP_LIBRARY_DIR}/" TYPE LIB
  FILES_MATCHING
  PATTERN "${TP_SHARED_NAME}"
  PATTERN "${TP_SONAME}"
  PATTERN libtp_executor.so
  PATTERN libtp_executor.a)
install(DIRECTORY "${TP_INCLUDE_DIR}/" TYPE INCLUDE)
install(FILES "${staging_dir}/tp_executor-config.cmake" "${staging_dir}/tp_executor-config-version.cmake"
              "${CMAKE_CURRENT_LIST_DIR}/tp_executor-targets.cmake" DESTINATION "${package_dir}")
install(FILES "${staging_dir}/tp_executor.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
install(FILES LICENSE-APACHE LICENSE-MIT DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/doc/tp_executor")
