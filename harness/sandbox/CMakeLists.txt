opjudge_library(sandbox PUBLIC opjudge_process PRIVATE "${OPJUDGE_SECCOMP}")

add_executable(confine main.cpp)
target_link_libraries(confine PRIVATE opjudge_sandbox opjudge_host)
set_target_properties(confine PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/opjudge")
