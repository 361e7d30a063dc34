set(device_code_extension .cpp)

add_library(cpu_device SHARED cache_size.cpp device.cpp mapping.cpp)
target_link_libraries(cpu_device PUBLIC opjudge_base opjudge_warnings OpenMP::OpenMP_CXX)
opjudge_place(cpu cpu_device libopjudge_cpu_device)

add_library(cpu_vendor_libraries INTERFACE)
target_link_libraries(cpu_vendor_libraries INTERFACE opjudge_cpu_thrust OpenMP::OpenMP_CXX "${OPJUDGE_OPENBLAS}")

add_library(cpu_peak OBJECT peak.cpp)
target_link_libraries(cpu_peak PRIVATE cpu_device)
target_compile_options(cpu_peak PRIVATE -ffp-contract=fast)

set(product_source product.cpp)
set(default_sources NAME.cpp)
opjudge_add_backend(cpu check_up.cpp instruments.cpp noise.cpp second_clock.cpp sort.cpp "$<TARGET_OBJECTS:cpu_peak>")
target_link_libraries(cpu_primitives PRIVATE opjudge_cpu_thrust)
