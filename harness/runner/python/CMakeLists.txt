# It is compiled once, and linked with each back end as python_runner.so.
add_library(opjudge_python_runner OBJECT imports.cpp kernel_origins.cpp library.cpp output_pool.cpp)
target_link_libraries(opjudge_python_runner PUBLIC opjudge_runner PRIVATE opjudge_host)
opjudge_unity_build(opjudge_python_runner)
