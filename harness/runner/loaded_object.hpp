// One variant of a compiled submission, loaded into this process.
#pragma once

#include <opjudge/call.hpp>
#include <optional>
#include <string>

#include "harness/backends/device.hpp"
#include "harness/runner/messages/messages.hpp"

namespace opjudge {

// What the action returns, or else the failure that its exception stands for.
Report reporting_exceptions(const std::function<Report()>& action);

// Throws if this machine will not run code from the object's file, which is not the submission's fault.
void require_executable(const std::string& path);

// The code and its object stay until the process ends: a stranger's destructors are not run.
class LoadedObject {
 public:
  // `loaded` with the implementation's status, `unsupported`, or a failure.
  Report load(const std::string& path, const std::string& variant);
  // `done` with the time of `count` calls in a row, or a failure.
  Report call(const Call& arguments, bool ranked_size, int count = 1);
  // The same, timed by a fence that a referee listens to.
  Report call(const Call& arguments, const device::Cue& cue, int count, device::ContextFence& fence);

 private:
  std::optional<device::ContextFence> fence_;
  Binding binding_{};
  void* object_ = nullptr;
};

}  // namespace opjudge
