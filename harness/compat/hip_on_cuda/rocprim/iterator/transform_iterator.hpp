// rocPRIM's transforming iterator.
#pragma once

#include <thrust/iterator/transform_iterator.h>

namespace rocprim {

using thrust::make_transform_iterator;

}  // namespace rocprim
