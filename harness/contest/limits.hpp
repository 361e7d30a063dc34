// What a submission may use.
#pragma once

#include "base/quantity.hpp"

namespace opjudge {

struct Limits {
  Seconds call_time{10};
  Seconds variant_time{600};
  Seconds compile_time{300};
  Bytes memory = mebibytes(16384);
  Bytes output = Bytes{64 << 10};    // of a submission's prints, how much is kept
  Bytes source_size = mebibytes(4);  // of a file with all that it includes from its folder
};

}  // namespace opjudge
