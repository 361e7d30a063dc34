// rocPRIM's counting iterator.
#pragma once

#include <thrust/iterator/counting_iterator.h>

namespace rocprim {

using thrust::counting_iterator;

}  // namespace rocprim
