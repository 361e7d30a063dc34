// Checked calls into CUDA. The driver is loaded at run time, so that the programs start on a machine without one.
#pragma once

#include <cuda.h>

#include <chrono>

#include "harness/backends/gpu/runtime.hpp"

// A driver function by its unversioned name; throws Unavailable if this driver lacks it.
#define OPJUDGE_DRIVER(name) reinterpret_cast<decltype(&(name))>(::opjudge::cuda::required_symbol(#name))

namespace opjudge::cuda {

void* symbol(const char* name);  // null if it is absent
void* required_symbol(const char* name);

using gpu::check;
void check(CUresult result, const char* doing);

// How long the GPU is kept busy, so that the host has queued a call before its clock starts.
inline constexpr std::chrono::microseconds head_start{400};
// From the moment that a runner is awake. Whatever it takes beyond that to queue the call is in its time.
inline constexpr std::chrono::microseconds head_start_under_referee{1000};
void queue_wait(std::chrono::nanoseconds duration);  // on the default stream

}  // namespace opjudge::cuda
