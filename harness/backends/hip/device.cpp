// Finding AMD GPUs, and letting a runner use them.
#include <fmt/format.h>
#include <hip/hip_runtime_api.h>

#include "harness/backends/gpu/ipc_device.hpp"

namespace opjudge {

const char* const gpu::runtime_name = "HIP";

namespace device {
namespace {

using gpu::check;

#ifdef __HIP_PLATFORM_AMD__
constexpr const char* driver_node = "/dev/kfd";

// The features that follow, as in gfx90a:xnack-, may be left open when compiling.
std::string architecture_of(const hipDeviceProp_t& device) { return split(device.gcnArchName, ':').at(0); }
#else
constexpr const char* driver_node = gpu::nvidia_node;

std::string architecture_of(const hipDeviceProp_t& device) {
  return gpu::nvidia_architecture(device.major, device.minor);
}
#endif

// Some cards have no UUID, and give the same blank for it.
std::string identity_of(int number) {
  const std::string bus = gpu::bus_of(number);
  const std::string unique(trim(read_if_present("/sys/bus/pci/devices/" + bus + "/unique_id")));
  return unique.empty() ? bus : fmt::format("GPU-{}@{}", unique, bus);
}

}  // namespace

std::vector<DeviceFacts> list() {
  const int count = gpu::count_devices(driver_node, "AMD");
  int version = 0;
  check(hipRuntimeGetVersion(&version), "asking about the device");
  std::vector<DeviceFacts> devices;
  for (int number = 0; number < count; ++number) {
    hipDeviceProp_t device{};
    check(hipGetDeviceProperties(&device, number), "asking about the device");
    const std::string architecture = architecture_of(device);
    // HIP reports L2, and recent cards have up to 256 MiB of cache behind that.
    const bool has_l3 = architecture.starts_with("gfx") && (architecture.size() > 6 || architecture >= "gfx940");
    devices.push_back(
        {device.name[0] != '\0' ? device.name : architecture, identity_of(number), architecture,
         Bytes{device.totalGlobalMem},
         has_l3 ? mebibytes(256) : std::max(Bytes{static_cast<std::uint64_t>(device.l2CacheSize)}, mebibytes(8)),
         fmt::format("{} HIP {}", trim(read_if_present("/sys/module/amdgpu/version")), version)});
  }
  return devices;
}

std::string obstacle_to_sharing() {
  const std::string obstacle = gpu::obstacle_to_ipc();
  return obstacle.empty() ? "" : obstacle + "; try HSA_ENABLE_IPC_MODE_LEGACY=0, or =1";
}

void allow_device_files(Policy& policy) {
  gpu::admit_ipc(policy);
#ifdef __HIP_PLATFORM_AMD__
  policy.writable.insert(policy.writable.end(), {"/dev/kfd", "/dev/dri"});
  policy.readable.insert(policy.readable.end(),
                         {"/sys/class/kfd", "/sys/class/drm", "/sys/dev/char", "/usr/share/libdrm", "/opt/amdgpu"});
#else
  gpu::admit_nvidia_driver(policy);
#endif
}

}  // namespace device
}  // namespace opjudge
