// A process that a fork server starts for us, with its slow imports already done.
#pragma once

#include <stdexcept>

#include "harness/sandbox/process/child.hpp"

namespace opjudge {

// A process died before it ran any of a submission's code, so that another try may well succeed.
class FailedStart : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// It leads a process group of its own. The server ends all of that with this object, and when this process dies.
class ForkedChild final : public Process {
 public:
  // The command's arguments go to the server's own entry point.
  ForkedChild(const std::string& server_address, const Command& command);
  ForkedChild(const ForkedChild&) = delete;
  ForkedChild& operator=(const ForkedChild&) = delete;
  ~ForkedChild() override { kill(); }

  pid_t id() const override { return id_; }
  std::optional<Ending> wait_for(Seconds limit) override;
  Ending kill() noexcept override;

 private:
  Ending read_ending() noexcept;

  Descriptor connection_;
  pid_t id_ = -1;
  std::optional<Ending> ending_;
};

}  // namespace opjudge
