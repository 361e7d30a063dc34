// The layers of confinement. A process applies them to itself, and none needs any privilege.
#pragma once

#include <optional>

#include "base/descriptor.hpp"
#include "harness/sandbox/policy.hpp"

namespace opjudge {

// Namespaces, the file system and resource limits; before any thread starts. Returns the names of those in force.
Strings confine_access(const Policy& policy);

// For a policy that is for a tool. After the first, which returns false if the system refuses, this process's next
// child is to call the second. That throws unless all is in force.
bool prepare_namespaces_for_tool();
void confine_tool(const Policy& policy);

struct RunnerFilter {
  // For a Supervisor, which decides the calls that are not on the allow-list. Empty where the system cannot hand
  // calls over.
  Descriptor listener;
  Descriptor handover;  // the socket again, as the only descriptor over which another can be sent
};

// These bind all threads, and fail if the system has no seccomp.
// An allow-list, once the device is open. The runner must keep neither descriptor.
std::optional<RunnerFilter> restrict_runner_calls(int socket, bool starts_processes);
// A compiler must start programs, so only what none needs is refused.
bool restrict_compiler_calls();
bool restrict_tool_calls();

// Whether these layers keep a submission from the files, the network and the other processes of the machine.
bool is_confined(const Strings& layers);

inline constexpr const char* hidden_folder_layer = "hidden folder";

namespace layer {

// Each returns false, having changed nothing that matters, if the system refuses it.
bool enter_namespaces(bool own_network, Strings& layers);
bool cover_hidden_folder(const Policy& policy);
bool hide_by_mounts(const Policy& policy);
bool raise_loopback();
bool landlock(const Policy& policy);
bool has_landlock();

}  // namespace layer
}  // namespace opjudge
