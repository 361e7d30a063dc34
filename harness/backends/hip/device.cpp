// Finding AMD GPUs, and sharing their memory.
#include <fmt/format.h>
#include <hip/hip_runtime_api.h>
#include <sys/mman.h>

#include "harness/backends/gpu/runtime.hpp"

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
constexpr const char* driver_node = "/dev/nvidiactl";

std::string architecture_of(const hipDeviceProp_t& device) {
  return fmt::format("sm_{}{}{}", device.major, device.minor, device.major >= 9 ? "a" : "");
}
#endif

// Some cards have no UUID, and give the same blank for it.
std::string identity_of(int number) {
  std::array<char, 64> place{};
  check(hipDeviceGetPCIBusId(place.data(), place.size(), number), "asking about the device");
  const std::string bus = lowercase(place.data());
  const std::string unique(trim(read_if_present("/sys/bus/pci/devices/" + bus + "/unique_id")));
  return unique.empty() ? bus : fmt::format("GPU-{}@{}", unique, bus);
}

}  // namespace

std::vector<DeviceFacts> list() {
  if (!fs::exists(driver_node)) throw Unavailable("no AMD GPU's driver is loaded");
  if (access(driver_node, R_OK | W_OK) != 0)
    throw Unavailable(fmt::format("this user may not open {}; join its group", driver_node));
  int count = 0;
  if (const hipError_t result = hipGetDeviceCount(&count); result != hipSuccess)
    throw Unavailable(hipGetErrorString(result));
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
  try {
    create_mapping(1, Sharing::writable);
  } catch (const Fault& fault) {
    return fmt::format(
        "the GPU cannot share memory between processes ({}); try HSA_ENABLE_IPC_MODE_LEGACY=0, or =1",
        fault.what());
  }
  return "";
}

// Newer runtimes fetch a shared buffer from its owner over an abstract socket, which is before seccomp forbids
// those.
void admit(Policy& policy) {
  policy.local_sockets = true;
#ifdef __HIP_PLATFORM_AMD__
  policy.writable.insert(policy.writable.end(), {"/dev/kfd", "/dev/dri"});
  policy.readable.insert(policy.readable.end(),
                         {"/sys/class/kfd", "/sys/class/drm", "/sys/dev/char", "/usr/share/libdrm", "/opt/amdgpu"});
#else
  for (const fs::path& node : visible_children("/dev")) {
    if (node.filename().string().starts_with("nvidia")) policy.writable.push_back(node);
  }
  policy.writable.emplace_back("/dev/shm");  // CUDA keeps its table of shared buffers there
  policy.readable.insert(policy.readable.end(), {"/proc/devices", "/proc/driver/nvidia", "/proc/modules"});
#endif
  policy.readable.insert(policy.readable.end(), {"/proc/sys/vm", "/sys/bus/pci", "/sys/devices", "/sys/module"});
}

// HIP 5 cannot export memory by descriptor, so the descriptor is of a file that holds an IPC handle. Small
// allocations share pages, and a handle would hand over their neighbours too.
Mapping create_mapping(std::size_t at_least, Sharing sharing) {
  const bool shared = sharing == Sharing::read_only || sharing == Sharing::writable;
  Mapping mapping = gpu::plain_memory(at_least, shared                      ? count_of(mebibytes(2))
                                                : sharing == Sharing::exact ? 1
                                                                            : 256);
  if (!shared) return mapping;
  hipIpcMemHandle_t handle{};
  check(hipIpcGetMemHandle(&handle, mapping.memory.get()), "exporting a buffer");
  mapping.descriptor = Descriptor(memfd_create("opjudge-handle", MFD_CLOEXEC));
  if (write(mapping.descriptor.get(), &handle, sizeof handle) != sizeof handle)
    throw_errno("cannot pass on a buffer");
  return mapping;
}

// It cannot be made read-only, so the checksum alone guards the inputs.
Mapping import_mapping(const Descriptor& descriptor, std::size_t size, Sharing /*sharing*/) {
  hipIpcMemHandle_t handle{};
  if (pread(descriptor.get(), &handle, sizeof handle, 0) != sizeof handle) throw_errno("cannot take over a buffer");
  void* memory = nullptr;
  check(hipIpcOpenMemHandle(&memory, handle, hipIpcMemLazyEnablePeerAccess), "importing a buffer");
  return {std::shared_ptr<std::byte>(static_cast<std::byte*>(memory),
                                     [](void* held) { static_cast<void>(hipIpcCloseMemHandle(held)); }),
          size,
          {}};
}

}  // namespace device
}  // namespace opjudge
