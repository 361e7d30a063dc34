// A socket to a process that another program starts for us, and that so may inherit no descriptor.
#pragma once

#include "harness/sandbox/process/child.hpp"

namespace opjudge {

class Rendezvous {
 public:
  Rendezvous();

  const std::string& address() const { return address_; }
  // Waits for a process of this user's to join. Empty if the child ends first.
  Descriptor meet(Child& child) const;
  // Empty on failure.
  static Descriptor join(const std::string& address) noexcept;

 private:
  Descriptor listener_;
  std::string address_;
};

}  // namespace opjudge
