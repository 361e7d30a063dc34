// HIP's bfloat16 header.
#pragma once

#include <cuda_bf16.h>

using hip_bfloat16 = __nv_bfloat16;
