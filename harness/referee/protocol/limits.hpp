// What a submission may use.
#pragma once

#include <algorithm>
#include <string>

#include "base/quantity.hpp"

namespace opjudge {

struct Limits {
  Seconds call_time{10};
  Seconds variant_time{600};
  Seconds compile_time{300};
  Bytes memory = mebibytes(16384);
  Bytes compile_memory = mebibytes(16384);  // of each of the compiler's processes
  Bytes device_memory{};                    // zero for all that the referee leaves
  Bytes scratch = mebibytes(256);           // on disk
  std::int64_t threads = 1024;
  bool confined = true;
  Bytes output = Bytes{64 << 10};    // of a submission's prints, how much is kept
  Bytes source_size = mebibytes(4);  // of a file with all that it includes from its folder
  std::string hidden_folder;         // of which it may learn nothing; may be empty

  // A compiler needs some room whatever the submission gets.
  void set_memory(Bytes bytes) {
    memory = bytes;
    compile_memory = std::max(bytes, mebibytes(2048));
  }
};

}  // namespace opjudge
