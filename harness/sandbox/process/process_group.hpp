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

// Sends SIGSTOP to the group, and waits a moment for it to take effect.
void stop_group(pid_t group);

// About how much of a core a process gets now that wants a whole one: from a third to 1. A limit on time is counted
// in that, where the judge's own work may be what keeps the cores busy.
double share_of_a_core();

}  // namespace opjudge
