# Each script builds and runs a consumer outside the checkout, as a user would.
set(environment
    "CMAKE=${CMAKE_COMMAND}"
    "CPACK=${CMAKE_CPACK_COMMAND}"
    "SOURCE_DIR=${PROJECT_SOURCE_DIR}"
    "BUILD_DIR=${PROJECT_BINARY_DIR}"
    "BUILT_CARGO_DIR=${TP_CARGO_TARGET_DIR}"
    "VERSION=${PROJECT_VERSION}")

foreach(script moved_prefix fetch_content read_only_to_archives cargo_package demo)
  add_test(NAME packaging.${script} COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/${script}.sh")
  set_tests_properties(packaging.${script} PROPERTIES ENVIRONMENT "${environment}")
endforeach()

# The first writes where the others copy from.
set_tests_properties(packaging.demo packaging.fetch_content packaging.read_only_to_archives
                     PROPERTIES RESOURCE_LOCK release_artifacts)
