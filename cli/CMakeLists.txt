opjudge_library(cli PUBLIC opjudge_organize opjudge_inspect opjudge_requests PRIVATE CLI11::CLI11)

add_executable(opjudge main.cpp)
target_link_libraries(opjudge PRIVATE opjudge_cli opjudge_host)
set_target_properties(opjudge PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
