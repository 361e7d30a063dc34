// Finding MetaX GPUs, and letting a runner use them.
#include <fmt/format.h>
#include <mc_runtime_api.h>

#include "harness/backends/gpu/ipc_device.hpp"

namespace opjudge {

const char* const gpu::runtime_name = "MACA";

namespace device {
namespace {

#ifdef OPJUDGE_ON_METAX
constexpr const char* driver_node = "/dev/mxcd";

std::string architecture_of(const mcDeviceProp_t& device) { return split(device.mxArchName, ':').at(0); }

void admit_driver(Policy& policy) {
  policy.writable.insert(policy.writable.end(), {driver_node, "/dev/dri", "/dev/shm"});
  policy.readable.insert(policy.readable.end(), {"/sys/class", "/sys/dev/char", "/opt/mxdriver"});
}
#else
constexpr const char* driver_node = gpu::nvidia_node;

std::string architecture_of(const mcDeviceProp_t& device) {
  return gpu::nvidia_architecture(device.major, device.minor);
}
void admit_driver(Policy& policy) { gpu::admit_nvidia_driver(policy); }
#endif

}  // namespace

std::vector<DeviceFacts> list() {
  const char* doing = "asking about the device";
  const int count = gpu::count_devices(driver_node, "MetaX");
  int version = 0;
  gpu::check(mcRuntimeGetVersion(&version), doing);
  std::vector<DeviceFacts> devices;
  for (int number = 0; number < count; ++number) {
    mcDeviceProp_t device{};
    gpu::check(mcGetDeviceProperties(&device, number), doing);
    devices.push_back({device.name, gpu::bus_of(number), architecture_of(device), Bytes{device.totalGlobalMem},
                       std::max(Bytes{static_cast<std::uint64_t>(device.l2CacheSize)}, mebibytes(8)),
                       fmt::format("MACA {}", version)});
  }
  return devices;
}

std::string obstacle_to_sharing() { return gpu::obstacle_to_ipc(); }

void allow_device_files(Policy& policy) {
  gpu::admit_ipc(policy);
  admit_driver(policy);
}

}  // namespace device
}  // namespace opjudge
