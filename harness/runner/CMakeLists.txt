# It is compiled once, and linked with each back end.
opjudge_library(runner PUBLIC opjudge_backends opjudge_messages ${CMAKE_DL_LIBS})
add_library(runner_main OBJECT main.cpp)
target_link_libraries(runner_main PRIVATE opjudge_runner opjudge_host)
