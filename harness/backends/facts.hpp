// What the rest of opjudge knows about a device.
#pragma once

#include <array>
#include <string>

#include "base/quantity.hpp"

namespace opjudge {

struct DeviceFacts {
  std::string name;
  std::string identity;      // a GPU's UUID; finds the same device from another process
  std::string architecture;  // what to compile for
  Bytes memory{};
  Bytes cache{};  // the last level
  std::string driver;
};

// One thing that `opjudge doctor` looked at.
struct Diagnostic {
  std::string subject;
  std::string finding;
  std::string remedy;  // empty if all is well
};

// One thing that `opjudge probe` found: a text, or else a number.
struct Figure {
  enum class Unit : unsigned char { none, bytes, bytes_per_second, flops, microseconds, megahertz, celsius, watts };

  std::string name;
  double value = 0;
  Unit unit = Unit::none;
  std::string text;
};

// One kernel, copy or allocation inside a call.
struct Activity {
  std::string kind;  // kernel, copy, fill, allocate or free
  std::string name;  // a kernel's is mangled
  double start_us = 0;
  double time_us = 0;
  std::uint64_t bytes = 0;  // for a kernel, of shared memory
  std::array<int, 3> grid{}, block{};
  bool own = false;  // a kernel that the submission has built
  int registers = 0;
};

}  // namespace opjudge
