// MACA's bfloat16 header.
#pragma once

#include <cuda_bf16.h>

using __maca_bfloat16 = __nv_bfloat16;
using maca_bfloat16 = __nv_bfloat16;
