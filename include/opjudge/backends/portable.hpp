// Marks code that runs on both the host and the device.
#pragma once

#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif

#if defined(__CUDACC__) || defined(__HIP__) || defined(__MACACC__)
#define OPJUDGE_HD __host__ __device__
#else
#define OPJUDGE_HD
#endif
