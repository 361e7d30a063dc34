// Keeps two measurements off one device, and compilers off cores that are measuring, across all opjudge processes
// of a machine.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/descriptor.hpp"

namespace opjudge {

// A GPU is locked by its UUID and a set of cores core by core. The system frees the lock of a process that dies.
class DeviceLock {
 public:
  // `waiting` is called if another process holds the device.
  explicit DeviceLock(const std::string& identity, const std::function<void()>& waiting = [] {});

  // For a compiler, on all the cores that this process may use. Compilers share them with each other, and never
  // with a measurement.
  static std::shared_ptr<const DeviceLock> for_compiling();

 private:
  DeviceLock() = default;
  void lock(const std::string& name, int kind, const std::function<void()>& waiting);

  std::vector<Descriptor> files_;
};

}  // namespace opjudge
