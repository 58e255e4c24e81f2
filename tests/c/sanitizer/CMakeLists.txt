set(real_race_options EXCEPT plain asan)
add_c_tests_in(sanitizer)
