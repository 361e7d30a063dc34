// Opening and asking a GPU, where only the names differ between the vendors.
#include "harness/backends/gpu/runtime.hpp"

#include <fmt/format.h>

namespace opjudge {
namespace {

int chosen = 0;

}  // namespace

void gpu::check(cudaError_t result, const char* doing) {
  if (result == cudaSuccess) return;
  static_cast<void>(cudaGetLastError());
  const std::string message =
      fmt::format("{} reported \"{}\" while {}", runtime_name, cudaGetErrorString(result), doing);
  if (result == cudaErrorMemoryAllocation) throw OutOfMemory(message);
  throw device::Fault(message);
}

int gpu::chosen_device() { return chosen; }

int gpu::attribute(cudaDeviceAttr which) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, chosen), "asking about the device");
  return value;
}

device::Mapping gpu::plain_memory(std::size_t at_least, std::size_t grain) {
  void* memory = nullptr;
  const std::size_t size = (at_least + grain - 1) / grain * grain;
  check(cudaMalloc(&memory, size), "allocating a buffer");
  return {std::shared_ptr<std::byte>(static_cast<std::byte*>(memory),
                                     [](void* held) { static_cast<void>(cudaFree(held)); }),
          size,
          {}};
}

namespace device {

void select(std::size_t number) { chosen = static_cast<int>(number); }

void open() {
  gpu::check(cudaSetDevice(chosen), "opening the device");
  gpu::check(cudaFree(nullptr), "opening the device");
}

bool has_own_memory() { return true; }

Bytes free_memory() {
  std::size_t free = 0;
  std::size_t total = 0;
  gpu::check(cudaMemGetInfo(&free, &total), "asking about the device");
  return Bytes{free};
}

void synchronize() { gpu::check(cudaDeviceSynchronize(), "waiting for the device"); }

void copy(void* to, const void* from, std::size_t bytes) {
  gpu::check(cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToDevice), "copying a buffer");
  synchronize();
}

std::string take_last_error() {
  const cudaError_t error = cudaGetLastError();
  return error == cudaSuccess
             ? ""
             : fmt::format("{}'s last error was \"{}\"", gpu::runtime_name, cudaGetErrorString(error));
}

}  // namespace device
}  // namespace opjudge
