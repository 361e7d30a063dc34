// A runner's life, in any language: it confines itself, loads one submission, and calls it when the referee says
// so.
#pragma once

#include <functional>
#include <string>

#include "harness/backends/device.hpp"
#include "harness/runner/messages/messages.hpp"

namespace opjudge {

// The part of a runner that depends on the submission's language.
class Callee {
 public:
  virtual ~Callee() = default;

  // What it needs before the seccomp filter, with the device open.
  virtual void before_filter() = 0;
  // Memory that the referee can read, for what the submission returns.
  virtual void take_pool(std::span<std::byte> /*pool*/) {}
  // Where it tells the referee's clock of those outputs' places. The page lasts as long as the process.
  virtual void take_page(const SharedPage& /*page*/) {}
  // From now on it tells the fence of each call's steps, where they can be seen. The fence lasts as the page does.
  virtual void tell_steps_to(device::ContextFence& fence) = 0;
  virtual bool starts_processes() const = 0;
  // `loaded`, `unsupported`, or a failure.
  virtual Report load() = 0;
  // `done` with the time, or a failure.
  virtual Report call(const Call& arguments, const Order& order, device::ContextFence& fence) = 0;
};

// With no device it only loads. The referee's socket is descriptor 3.
[[noreturn]] void serve(const std::string& which_device, Policy policy, Callee& callee);

// Ends the process if the referee has gone.
void send_report(const Report& report);

// For the referee, after a call that was traced.
void write_timeline(const fs::path& scratch, const std::vector<Activity>& activities);

// An exception is the last report.
void reporting_failure(const std::function<void()>& action);

}  // namespace opjudge
