// CUDA's runtime over HIP's: for the code that both back ends share, for .maca files, and for the self-test.
#pragma once

#include <hip/hip_runtime_api.h>

// One #define for each name of the installed HIP's runtime, written by the build.
#include "cuda_names.h"

#define cudaDeviceProp hipDeviceProp_t
#define cudaDeviceAttr hipDeviceAttribute_t
#define cudaDevAttrMultiProcessorCount hipDeviceAttributeMultiprocessorCount
#define cudaDevAttrGlobalMemoryBusWidth hipDeviceAttributeMemoryBusWidth
#define cudaHostAlloc hipHostMalloc
#define cudaHostAllocDefault hipHostMallocDefault
#define cudaMallocHost hipHostMalloc
#define cudaFreeHost hipHostFree
