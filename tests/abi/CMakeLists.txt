# The record holds the layout of 64-bit platforms.
if(CMAKE_SIZEOF_VOID_P EQUAL 8)
  add_test(NAME abi.record COMMAND python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/test_abi.py" $<TARGET_FILE:tp::executor>)
endif()

set(strictly -Wall -Wextra -Wpedantic -Werror -fsyntax-only "-I${TP_INCLUDE_DIR}")
set(header_user "${CMAKE_CURRENT_SOURCE_DIR}/header_user.c")
add_test(NAME abi.header_is_c99 COMMAND "${CMAKE_C_COMPILER}" -std=c99 ${strictly} "${header_user}")
add_test(NAME abi.header_is_cpp11 COMMAND "${CMAKE_CXX_COMPILER}" -std=c++11 ${strictly} -x c++ "${header_user}")
