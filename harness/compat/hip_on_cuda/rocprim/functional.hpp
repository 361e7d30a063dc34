// rocPRIM's operators.
#pragma once

#include <cuda/std/functional>

namespace rocprim {

using ::cuda::std::multiplies;
using ::cuda::std::plus;

}  // namespace rocprim
