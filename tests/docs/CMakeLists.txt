add_test(NAME docs COMMAND python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/test_docs.py" --verbose)
set_tests_properties(
  docs PROPERTIES ENVIRONMENT
                  "PKG_CONFIG_PATH=${TP_BUILD_PKG_CONFIG_DIR};CC=${CMAKE_C_COMPILER};CXX=${CMAKE_CXX_COMPILER}")
