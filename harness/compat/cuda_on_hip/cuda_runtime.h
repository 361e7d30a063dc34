// CUDA's kernel language over HIP's. A warp is a wavefront here, as warpSize says, and its lanes never part.
#pragma once

#include <hip/hip_runtime.h>

#include "cuda_runtime_api.h"

// NOLINTBEGIN(bugprone-reserved-identifier)
#define __shfl_sync(mask, ...) __shfl(__VA_ARGS__)
#define __shfl_up_sync(mask, ...) __shfl_up(__VA_ARGS__)
#define __shfl_down_sync(mask, ...) __shfl_down(__VA_ARGS__)
#define __shfl_xor_sync(mask, ...) __shfl_xor(__VA_ARGS__)
#define __ballot_sync(mask, predicate) __ballot(predicate)
#define __any_sync(mask, predicate) __any(predicate)
#define __all_sync(mask, predicate) __all(predicate)
#define __syncwarp(...) __threadfence_block()
// NOLINTEND(bugprone-reserved-identifier)
