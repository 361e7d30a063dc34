// Chooses the back end's for_each, sum and select_indices.
#pragma once

#ifdef __CUDACC__
#include <opjudge/backends/gpu_loops.cuh>
#else
#include <opjudge/backends/cpu_loops.hpp>
#endif
