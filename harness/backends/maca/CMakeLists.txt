add_library(maca_vendor_libraries INTERFACE)
set(default_sources maca/NAME.maca plain/NAME.cu NAME.cu)

if(OPJUDGE_MACA_ON_METAX)
  set(device_code_extension .maca)
  set(mapping "${PROJECT_SOURCE_DIR}/harness/compat/cuda_on_maca" "${OPJUDGE_SHARE}/compat/cuda_on_maca"
              "${OPJUDGE_MACA_HEADERS}" "${OPJUDGE_MACA_HEADERS}/mcr" "${OPJUDGE_MACA_HEADERS}/common")
  target_compile_definitions(maca_vendor_libraries INTERFACE OPJUDGE_ON_METAX)
  target_include_directories(maca_vendor_libraries SYSTEM INTERFACE ${mapping})
  target_link_libraries(maca_vendor_libraries INTERFACE "${OPJUDGE_MACA_RUNTIME}")
  list(TRANSFORM mapping PREPEND -isystem)
  set(device_compiler "${OPJUDGE_MXCC}" -std=c++20 -O3 --extended-lambda -fPIC -ffp-contract=off ${mapping}
      --offload-arch=${OPJUDGE_MACA_ARCHITECTURE} "--maca-path=${OPJUDGE_MACA_HEADERS}/.."
      "-I${PROJECT_SOURCE_DIR}" "-I${PROJECT_SOURCE_DIR}/include" -include cuda_runtime.h)
else()
  set(device_code_extension .cu)
  target_include_directories(maca_vendor_libraries SYSTEM INTERFACE "${PROJECT_SOURCE_DIR}/harness/compat/maca"
                             "${OPJUDGE_SHARE}/compat/maca")
  target_link_libraries(maca_vendor_libraries INTERFACE CUDA::cudart)
  target_compile_options(maca_vendor_libraries INTERFACE "$<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda>")
endif()

add_library(maca_device SHARED device.cpp ../gpu/ipc_device.cpp ../gpu/ipc_mapping.cpp ../gpu/runtime.cpp ../gpu/synchronizing_fence.cpp)
target_link_libraries(maca_device PUBLIC opjudge_base opjudge_warnings maca_vendor_libraries)
opjudge_place(maca maca_device libopjudge_maca_device)
opjudge_unity_build(maca_device)

opjudge_device_code(maca product product_source harness/backends/gpu/tiled_product.cu)
opjudge_device_code(maca instruments instruments harness/backends/gpu/instruments.cu harness/backends/gpu/peak.cu
                    harness/backends/gpu/host_second_clock.cu harness/backends/maca/sort.maca)
opjudge_add_backend(maca vitals.cpp ../gpu/host_clock_settings.cpp ../gpu/check_up.cpp ../gpu/copies.cpp "${instruments}")
