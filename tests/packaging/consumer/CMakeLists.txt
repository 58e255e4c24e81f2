cmake_minimum_required(VERSION 3.22)
project(consumer C CXX)
enable_testing()

if(DEFINED TP_REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(tp_executor GIT_REPOSITORY "${TP_REPOSITORY}" GIT_TAG main)
  FetchContent_MakeAvailable(tp_executor)
else()
  find_package(tp_executor 0.1 REQUIRED)
endif()

add_executable(shared main.c)
target_link_libraries(shared PRIVATE tp::executor)

add_executable(static main.c)
target_link_libraries(static PRIVATE tp::executor_static)

add_executable(cpp main.cpp)
target_link_libraries(cpp PRIVATE tp::executor)
target_compile_features(cpp PRIVATE cxx_std_17)
