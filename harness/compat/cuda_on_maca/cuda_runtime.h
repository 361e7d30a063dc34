// MACA's kernel language is CUDA's.
#pragma once

#include <mc_runtime.h>

#include "cuda_runtime_api.h"
