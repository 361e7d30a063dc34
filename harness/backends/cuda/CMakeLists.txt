add_library(cuda_device SHARED api.cpp context_fence.cpp device.cpp mapping.cpp)
target_link_libraries(cuda_device PUBLIC opjudge_base opjudge_warnings CUDA::cudart ${CMAKE_DL_LIBS})
opjudge_place(cuda cuda_device libopjudge_cuda_device)

add_library(cuda_vendor_libraries INTERFACE)
target_link_libraries(cuda_vendor_libraries INTERFACE CUDA::cudart)
target_compile_options(cuda_vendor_libraries INTERFACE --extended-lambda)

opjudge_add_backend(cuda .cu instruments.cu sort.cu)
