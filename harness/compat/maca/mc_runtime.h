// MACA's runtime, which is CUDA's with `mc` for `cuda`.
#pragma once

#include <cuda_runtime.h>

// One #define for each name of the installed toolkit's runtime, written by the build.
#include <mc_names.h>

#define mcDeviceProp_t cudaDeviceProp
#define mcDeviceAttribute_t cudaDeviceAttr
#define mcMallocHostDefault cudaHostAllocDefault
