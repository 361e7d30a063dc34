// What the back ends share that pass buffers by IPC handles. Each can also be built over CUDA, to test it.
#pragma once

#include "harness/backends/gpu/runtime.hpp"

namespace opjudge::gpu {

// Throws Unavailable unless this user can use that driver.
int count_devices(const char* driver_node, const char* vendor);
std::string bus_of(int number);  // as /sys/bus/pci names it

std::string obstacle_to_ipc();  // empty if there is none
void admit_ipc(Policy& policy);

inline constexpr const char* nvidia_node = "/dev/nvidiactl";
std::string nvidia_architecture(int major, int minor);
void admit_nvidia_driver(Policy& policy);

}  // namespace opjudge::gpu
