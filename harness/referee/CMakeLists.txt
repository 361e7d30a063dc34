# It is compiled once, and linked with each back end, for which harness/tasks/checks is compiled.
opjudge_library(referee PUBLIC opjudge_runner opjudge_supervise opjudge_ranking opjudge_npy PRIVATE OpenMP::OpenMP_CXX)
add_library(referee_main OBJECT main.cpp)
target_link_libraries(referee_main PRIVATE opjudge_referee opjudge_host OpenMP::OpenMP_CXX)
