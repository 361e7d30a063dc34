// What the back ends share that pass buffers by IPC handles.
#include "harness/backends/gpu/ipc_device.hpp"

#include <fmt/format.h>

#include <array>

namespace opjudge::gpu {

int count_devices(const char* driver_node, const char* vendor) {
  if (!fs::exists(driver_node)) throw Unavailable(fmt::format("no {} GPU's driver is loaded", vendor));
  if (access(driver_node, R_OK | W_OK) != 0)
    throw Unavailable(fmt::format("this user may not open {}; join its group", driver_node));
  int count = 0;
  if (const cudaError_t result = cudaGetDeviceCount(&count); result != cudaSuccess)
    throw Unavailable(cudaGetErrorString(result));
  return count;
}

std::string bus_of(int number) {
  std::array<char, 64> place{};
  check(cudaDeviceGetPCIBusId(place.data(), place.size(), number), "asking about the device");
  return lowercase(place.data());
}

std::string obstacle_to_ipc() {
  try {
    device::create_mapping(1, device::Sharing::writable);
  } catch (const device::Fault& fault) {
    return fmt::format("the GPU cannot share memory between processes ({})", fault.what());
  }
  return "";
}

// Newer runtimes fetch a shared buffer from its owner over an abstract socket, which is before seccomp forbids
// those.
void admit_ipc(Policy& policy) {
  policy.local_sockets = true;
  policy.readable.insert(policy.readable.end(), {"/proc/sys/vm", "/sys/bus/pci", "/sys/devices", "/sys/module"});
}

std::string nvidia_architecture(int major, int minor) {
  return fmt::format("sm_{}{}{}", major, minor, major >= 9 ? "a" : "");
}

void admit_nvidia_driver(Policy& policy) {
  for (const fs::path& node : visible_children("/dev")) {
    if (node.filename().string().starts_with("nvidia")) policy.writable.push_back(node);
  }
  policy.writable.emplace_back("/dev/shm");  // CUDA keeps its table of shared buffers there
  policy.readable.insert(policy.readable.end(), {"/proc/devices", "/proc/driver/nvidia", "/proc/modules"});
}

}  // namespace opjudge::gpu
