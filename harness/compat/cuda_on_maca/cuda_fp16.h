// MACA's half has CUDA's names.
#pragma once

#include <maca_fp16.h>
