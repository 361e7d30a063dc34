// Finding NVIDIA GPUs.
#include "harness/backends/device.hpp"

#include <fmt/format.h>

#include <span>

#include "base/errors.hpp"
#include "harness/backends/cuda/api.hpp"

namespace opjudge {
namespace {

std::string uuid_text(const cudaUUID_t& uuid) {
  const std::span<const unsigned char, 16> bytes(reinterpret_cast<const unsigned char*>(uuid.bytes), 16);
  const auto part = [&](std::size_t first, std::size_t count) {
    return fmt::format("{:02x}", fmt::join(bytes.subspan(first, count), ""));
  };
  return fmt::format("GPU-{}-{}-{}-{}-{}", part(0, 4), part(4, 2), part(6, 2), part(8, 2), part(10, 6));
}

std::string driver_version() {
  int api = 0;
  cudaDriverGetVersion(&api);
  const std::string module = read_if_present("/proc/driver/nvidia/version");
  const Strings words = split(module.substr(0, module.find('\n')), ' ');
  const auto number = std::ranges::find_if(
      words, [](const std::string& word) { return contains(word, ".") && std::isdigit(word[0]) != 0; });
  return fmt::format("{}CUDA {}.{}", number != words.end() ? *number + ", " : "", api / 1000, api % 1000 / 10);
}

}  // namespace

const char* const gpu::runtime_name = "CUDA";

namespace device {

std::vector<DeviceFacts> list() {
  cuda::required_symbol("cuInit");
  int count = 0;
  if (const cudaError_t result = cudaGetDeviceCount(&count); result != cudaSuccess)
    throw Unavailable(cudaGetErrorString(result));
  std::vector<DeviceFacts> devices;
  for (int number = 0; number < count; ++number) {
    cudaDeviceProp device{};
    cuda::check(cudaGetDeviceProperties(&device, number), "asking about the device");
    // From Hopper on, the suffix unlocks instructions that only this very architecture has.
    devices.push_back({device.name, uuid_text(device.uuid),
                       fmt::format("sm_{}{}{}", device.major, device.minor, device.major >= 9 ? "a" : ""),
                       Bytes{device.totalGlobalMem}, Bytes{static_cast<std::uint64_t>(device.l2CacheSize)},
                       driver_version()});
  }
  return devices;
}

std::string obstacle_to_sharing() {
  if (gpu::attribute(cudaDevAttrComputeMode) != cudaComputeModeDefault) {
    return "the GPU is in exclusive-process mode, which admits no runner beside the referee";
  }
  // CU_DEVICE_ATTRIBUTE_MPS_ENABLED, which headers before CUDA 12.3 lack and their drivers refuse.
  constexpr int mps_enabled = 133;
  using Ask = CUresult (*)(int*, int, CUdevice);
  int under_mps = 0;
  reinterpret_cast<Ask>(cuda::required_symbol("cuDeviceGetAttribute"))(&under_mps, mps_enabled,
                                                                       gpu::chosen_device());
  if (under_mps != 0) return "the GPU is under MPS, where a runner's fault would take the referee with it";
  try {
    create_mapping(1, Sharing::writable);
  } catch (const Fault& fault) {
    return fmt::format("the GPU cannot share memory between processes ({})", fault.what());
  }
  return "";
}

void allow_device_files(Policy& policy) {
  for (const fs::path& node : visible_children("/dev")) {
    if (node.filename().string().starts_with("nvidia") || node.filename() == "dxg") policy.writable.push_back(node);
  }
  policy.readable.insert(policy.readable.end(), {"/proc/devices", "/proc/driver/nvidia", "/proc/modules",
                                                 "/proc/sys/vm", "/sys/bus/pci", "/sys/devices", "/sys/module"});
}

}  // namespace device
}  // namespace opjudge
