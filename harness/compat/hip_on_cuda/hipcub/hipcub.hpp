// hipCUB has CUB's interface.
#pragma once

#include <cub/cub.cuh>

namespace hipcub = cub;
