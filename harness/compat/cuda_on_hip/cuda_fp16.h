// CUDA's half-precision header.
#pragma once

#include <hip/hip_fp16.h>
