// Looks at the processes of a group, which need not be this one's children.
#pragma once

#include <sys/types.h>

#include <vector>

#include "base/quantity.hpp"

namespace opjudge {

// With those that have ended and are yet to be reaped.
std::vector<pid_t> members_of(pid_t group);

// In order: a process is in the first state that any of its threads is in.
enum class ProcessState : unsigned char {
  running,
  blocked,  // in the kernel, as a parent is inside vfork; one that has been sent SIGSTOP stops on its way out
  stopped,
  ended,
};
ProcessState state_of(pid_t process);

// Sends SIGSTOP to the group, and waits a moment for it to take effect.
void stop_group(pid_t group);

struct GroupLoad {
  Seconds processor_time{0};  // of its members, and of the children that they have reaped
  bool wants_a_core = false;  // one of its threads is running, or ready to
};
GroupLoad load_of(pid_t group);

}  // namespace opjudge
