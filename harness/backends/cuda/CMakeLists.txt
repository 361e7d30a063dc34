set(device_code_extension .cu)

add_library(cuda_device SHARED api.cpp context_fence.cpp device.cpp head_start.cu mapping.cpp signals.cpp ../gpu/runtime.cpp)
target_link_libraries(cuda_device PUBLIC opjudge_base opjudge_warnings CUDA::cudart ${CMAKE_DL_LIBS})
opjudge_place(cuda cuda_device libopjudge_cuda_device)

add_library(cuda_vendor_libraries INTERFACE)
target_link_libraries(cuda_vendor_libraries INTERFACE CUDA::cudart CUDA::cublas)
target_compile_options(cuda_vendor_libraries INTERFACE "$<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda>")

# Hopper's own matrix instructions need the suffix, whose PTX no other card can run.
add_library(cuda_peak OBJECT ../gpu/peak.cu)
target_link_libraries(cuda_peak PRIVATE cuda_device)
if("90" IN_LIST CMAKE_CUDA_ARCHITECTURES)
  list(TRANSFORM CMAKE_CUDA_ARCHITECTURES REPLACE "^90$" "90-virtual" OUTPUT_VARIABLE others)
  set_target_properties(cuda_peak PROPERTIES CUDA_ARCHITECTURES "${others}")
  target_compile_options(cuda_peak PRIVATE -gencode=arch=compute_90a,code=sm_90a)
endif()

set(product_source product.cpp)
set(default_sources NAME.cu)
set(launch_sources launches.cpp trace.cpp)
opjudge_add_backend(cuda timing_settings.cpp host_link.cpp noise.cpp second_clock.cu sort.cu trace.cpp ../gpu/check_up.cpp ../gpu/copies.cpp
                    ../gpu/instruments.cu "$<TARGET_OBJECTS:cuda_peak>")

# CUPTI is loaded only when it is asked for, and some toolkits lack it.
if(TARGET CUDA::cupti)
  foreach(target cuda_primitives cuda_launches)
    target_include_directories(${target} SYSTEM PRIVATE "$<TARGET_PROPERTY:CUDA::cupti,INTERFACE_INCLUDE_DIRECTORIES>")
  endforeach()
  set_property(SOURCE ${launch_sources} PROPERTY COMPILE_DEFINITIONS OPJUDGE_CUPTI="$<TARGET_FILE:CUDA::cupti>")
endif()
