cmake_minimum_required(VERSION 3.25)
project(opjudge VERSION 0.1.0 LANGUAGES CXX)

option(OPJUDGE_CUDA "Build the cuda back end if nvcc is found" ON)
option(OPJUDGE_TESTS "Build the tests" OFF)
option(OPJUDGE_WERROR "Treat warnings as errors" OFF)

include(cmake/Settings.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Share.cmake)

add_subdirectory(base)
add_subdirectory(scoring)
add_subdirectory(harness)
add_subdirectory(cli)

if(OPJUDGE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
