# What `cpack` builds: a tarball and a Debian package.

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_CONTACT "The tp_executor developers")
set(CPACK_PACKAGE_FILE_NAME "tp_executor-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PACKAGE_DESCRIPTION "The shared and static libraries, the C and C++ headers, and the CMake and pkg-config files.")
set(CPACK_VERBATIM_VARIABLES TRUE)

set(CPACK_DEBIAN_PACKAGE_NAME libtp-executor-dev)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS TRUE)
# Makes the package run ldconfig when it is installed or removed.
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS TRUE)

include(CPack)
