// Starts a runner, with all that it is allowed on its command line.
#pragma once

#include <memory>

#include "harness/referee/protocol/protocol.hpp"
#include "harness/sandbox/process/child.hpp"

namespace opjudge {

Strings runner_environment();

// The scratch folder of a runner that compiles also holds the compilers' caches.
Limits limits_of_runner(const Launch& launch, Limits limits);

// `command` has the scratch folder and the descriptors, and the arguments DEVICE and VARIANT.
std::unique_ptr<Process> start_runner(const Launch& launch, const Limits& limits, const fs::path& programs,
                                      Command command);

}  // namespace opjudge
