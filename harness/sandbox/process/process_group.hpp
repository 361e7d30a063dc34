// Looks at the processes of a group, which need not be this one's children.
#pragma once

#include <sys/types.h>

#include <vector>

namespace opjudge {

// With those that have ended and are yet to be reaped.
std::vector<pid_t> members_of(pid_t group);

// In order: a process is in the first state that any of its threads is in.
enum class ProcessState : unsigned char { running, stopped, ended };
ProcessState state_of(pid_t process);

}  // namespace opjudge
