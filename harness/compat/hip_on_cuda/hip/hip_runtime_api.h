// HIP's runtime over CUDA's, for judging .hip files on NVIDIA cards.
#pragma once

#include <cuda_runtime_api.h>

// One #define for each name of the installed toolkit's runtime, written by the build.
#include "hip_names.h"

#define __HIP_PLATFORM_NVIDIA__  // NOLINT(bugprone-reserved-identifier)
#define hipDeviceProp_t cudaDeviceProp
#define hipDeviceAttribute_t cudaDeviceAttr
#define hipDeviceAttributeMultiprocessorCount cudaDevAttrMultiProcessorCount
#define hipErrorOutOfMemory cudaErrorMemoryAllocation
#define hipHostMallocDefault cudaHostAllocDefault
#define hipHostFree cudaFreeHost

template <class T>
cudaError_t hipHostMalloc(T** memory, size_t bytes, unsigned flags = cudaHostAllocDefault) {
  return cudaHostAlloc(reinterpret_cast<void**>(memory), bytes, flags);
}
