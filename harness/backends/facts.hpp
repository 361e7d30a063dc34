// What the rest of opjudge knows about a device.
#pragma once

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

}  // namespace opjudge
