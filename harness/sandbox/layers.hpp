// The layers of confinement. A process applies them to itself, and none needs any privilege.
#pragma once

#include "base/descriptor.hpp"
#include "harness/sandbox/policy.hpp"

namespace opjudge {

// Namespaces, the file system and resource limits; before any thread starts. Returns the names of those in force.
Strings confine_access(const Policy& policy);

// These two bind all threads, and return false if the system has no seccomp.
// An allow-list, once the device is open. Other calls wait for a Supervisor that has `listener`, which the runner
// must not keep. Where the system cannot hand calls over, `listener` stays empty and they are all refused.
bool restrict_runner_calls(int socket, bool starts_processes, Descriptor& listener);
// A compiler must start programs, so only what none needs is refused.
bool restrict_compiler_calls();

// Whether these layers keep a submission from the files, the network and the other processes of the machine.
bool is_confined(const Strings& layers);

inline constexpr const char* hidden_folder_layer = "hidden folder";

namespace layer {

// Each returns false, having changed nothing that matters, if the system refuses it.
bool enter_namespaces(bool own_network, Strings& layers);
bool cover_hidden_folder(const Policy& policy);
bool hide_by_mounts(const Policy& policy);
bool landlock(const Policy& policy);
bool has_landlock();

}  // namespace layer
}  // namespace opjudge
