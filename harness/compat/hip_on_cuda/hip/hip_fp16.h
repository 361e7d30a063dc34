// HIP's half-precision header.
#pragma once

#include <cuda_fp16.h>
