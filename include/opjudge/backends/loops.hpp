// Chooses the back end's for_each, sum and select_indices.
#pragma once

#if defined(__CUDACC__) || defined(__HIP__) || defined(__MACACC__)
#include <opjudge/backends/gpu_loops.cuh>
#else
#include <opjudge/backends/cpu_loops.hpp>
#endif
