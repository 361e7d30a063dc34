// Decides the system calls that a runner's seccomp filter hands to the referee (see seccomp_unotify(2)).
#pragma once

#include <sched.h>
#include <sys/types.h>

#include <cstdint>
#include <span>
#include <string>

#include "base/descriptor.hpp"
#include "base/text.hpp"
#include "harness/sandbox/scratch_usage.hpp"

namespace opjudge {

// Those of clone() that fork() and vfork() use.
inline constexpr unsigned long long flags_of_plain_child =
    CLONE_VM | CLONE_VFORK | CLONE_CHILD_SETTID | CLONE_CHILD_CLEARTID | CLONE_PARENT_SETTID;

// A filter sees only numbers. It cannot tell the runner's own threads from other processes, keep the count of
// scratch space right when a file is removed, or remember what it has refused.
class Supervisor {
 public:
  Supervisor() = default;
  Supervisor(Descriptor listener, pid_t runner, bool starts_processes);

  // Readable when a call is waiting for an answer. Negative if the runner has no such filter.
  int descriptor() const { return listener_.get(); }
  void answer(ScratchUsage& scratch);

  // A clause that names the last few calls that were refused; empty if none was.
  std::string refusals() const;

 private:
  enum class Decision : std::uint8_t { refuse, allow, done };  // `done`: made on the runner's behalf
  bool allows_for_processes(const std::string& call, std::span<const unsigned long long> arguments) const;
  Decision decide(const std::string& call, pid_t caller, std::span<const unsigned long long> arguments,
                  ScratchUsage& scratch) const;

  Descriptor listener_;
  pid_t runner_ = -1;
  bool starts_processes_ = false;
  Strings refused_;  // the latest last
};

}  // namespace opjudge
