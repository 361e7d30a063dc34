opjudge_library(tasks PUBLIC opjudge_protocol opjudge_sources opjudge_ranking opjudge_npy)

add_executable(read_yaml main.cpp)
target_link_libraries(read_yaml PRIVATE opjudge_base opjudge_host)
set_target_properties(read_yaml PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/opjudge")
