// The layers of confinement. A process applies them to itself, and none needs any privilege.
#pragma once

#include "harness/confine/policy.hpp"

namespace opjudge {

// Namespaces, the file system and resource limits; before any thread starts. Returns the names of those in force.
Strings confine_access(const Policy& policy);

// On all threads. Each returns false if the system has no seccomp.
bool restrict_runner_calls(int socket);  // an allow-list, once the device is open
bool restrict_compiler_calls();          // a compiler must start programs, so only what none needs is refused

// Whether these layers keep a submission from the files, the network and the other processes of the machine.
bool is_confined(const Strings& layers);

namespace layer {

// Each returns false, having changed nothing that matters, if the system refuses it.
bool enter_namespaces(bool own_network, Strings& layers);
bool hide_by_mounts(const Policy& policy);
bool landlock(const Policy& policy);
bool has_landlock();

}  // namespace layer
}  // namespace opjudge
