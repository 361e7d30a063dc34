// CUDA's runtime over MACA's: for the code that the GPU back ends share, and for the self-test.
#pragma once

#include <mc_runtime_api.h>

// One #define for each name of the installed MACA's runtime, written by the build.
#include "cuda_names.h"

#define cudaDeviceProp mcDeviceProp_t
#define cudaDeviceAttr mcDeviceAttribute_t
#define cudaDevAttrGlobalMemoryBusWidth mcDeviceAttributeMemoryBusWidth
#define cudaHostAlloc mcMallocHost
#define cudaHostAllocDefault mcMallocHostDefault
