// Keeps two measurements off one device, across all opjudge processes of a machine.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/descriptor.hpp"

namespace opjudge {

// A GPU is locked by its UUID and a set of cores core by core. The system frees the lock of a process that dies.
class DeviceLock {
 public:
  // `waiting` is called if another process holds the device.
  explicit DeviceLock(const std::string& identity, const std::function<void()>& waiting = [] {});

 private:
  std::vector<Descriptor> files_;
};

}  // namespace opjudge
