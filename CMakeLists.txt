cmake_minimum_required(VERSION 3.25)
project(opjudge VERSION 0.1.0 LANGUAGES CXX)

option(OPJUDGE_CUDA "Build the cuda back end if nvcc is found" ON)
set(OPJUDGE_HIP ON CACHE STRING "Build the hip back end if hipcc and rocPRIM are found: ON, OFF, or CUDA to build it with nvcc")
option(OPJUDGE_TESTS "Build the tests" OFF)
option(OPJUDGE_WERROR "Treat warnings as errors" OFF)

include(cmake/Settings.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Share.cmake)

add_subdirectory(base)
add_subdirectory(datasets/npy)
add_subdirectory(scoring)
add_subdirectory(harness)
add_subdirectory(cli)
include(cmake/Install.cmake)

if(OPJUDGE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
