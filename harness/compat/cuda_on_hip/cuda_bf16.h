// CUDA's bfloat16 header.
#pragma once

#include <hip/hip_bfloat16.h>

using __nv_bfloat16 = hip_bfloat16;  // NOLINT(bugprone-reserved-identifier)
