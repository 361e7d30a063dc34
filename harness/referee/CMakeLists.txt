# It is compiled once, and linked with each back end, for which harness/tasks/checks is compiled.
opjudge_library(referee PUBLIC opjudge_runner opjudge_supervise opjudge_ranking opjudge_npy PRIVATE OpenMP::OpenMP_CXX)
set_target_properties(opjudge_referee PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)  # that has no OpenMP
add_library(referee_main OBJECT main.cpp)
target_link_libraries(referee_main PRIVATE opjudge_referee opjudge_host OpenMP::OpenMP_CXX)
