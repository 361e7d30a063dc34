// What a submission may use.
#pragma once

#include <algorithm>
#include <string>

#include "base/fields.hpp"
#include "base/quantity.hpp"
#include "base/text.hpp"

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
  Strings readable;                  // beyond the system's folders, for its compilers and its runner
  Strings environment;               // NAME=value, for the same

  // A compiler needs some room whatever the submission gets.
  void set_memory(Bytes bytes) {
    memory = bytes;
    compile_memory = std::max(bytes, mebibytes(2048));
  }
};

// A referee gets only those that are listed here, and each enters a judging's conditions.
constexpr auto fields_of(const Limits* /*record*/) {
  return std::tuple(Field{"call_time", &Limits::call_time}, Field{"variant_time", &Limits::variant_time},
                    Field{"compile_time", &Limits::compile_time}, Field{"memory", &Limits::memory},
                    Field{"compile_memory", &Limits::compile_memory},
                    Field{"device_memory", &Limits::device_memory}, Field{"scratch", &Limits::scratch},
                    Field{"threads", &Limits::threads}, Field{"confined", &Limits::confined},
                    Field{"output", &Limits::output}, Field{"source_size", &Limits::source_size},
                    Field{"hidden_folder", &Limits::hidden_folder}, Field{"readable", &Limits::readable},
                    Field{"environment", &Limits::environment});
}

}  // namespace opjudge
