// Checked calls into CUDA. The driver is loaded at run time, so that the programs start on a machine without one.
#pragma once

#include <cuda.h>
#include <cuda_runtime_api.h>

// A driver function by its unversioned name; throws Unavailable if this driver lacks it.
#define OPJUDGE_DRIVER(name) reinterpret_cast<decltype(&(name))>(::opjudge::cuda::required_symbol(#name))

namespace opjudge::cuda {

void* symbol(const char* name);  // null if it is absent
void* required_symbol(const char* name);

// These throw OutOfMemory or device::Fault.
void check(cudaError_t result, const char* doing);
void check(CUresult result, const char* doing);

// Queues a short wait on the default stream.
void give_head_start();

int chosen_device();
int attribute(cudaDeviceAttr which);  // of that device

}  // namespace opjudge::cuda
