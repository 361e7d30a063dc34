// Shares a GPU's memory by IPC handles, for runtimes that cannot export it by descriptor.
#include <sys/mman.h>

#include "harness/backends/gpu/runtime.hpp"

namespace opjudge::device {

// The descriptor is of a file that holds an IPC handle. Small
// allocations share pages, and a handle would hand over their neighbours too.
Mapping create_mapping(std::size_t at_least, Sharing sharing) {
  const bool shared = sharing == Sharing::read_only || sharing == Sharing::writable;
  Mapping mapping = gpu::plain_memory(at_least, shared                      ? count_of(mebibytes(2))
                                                : sharing == Sharing::exact ? 1
                                                                            : 256);
  if (!shared) return mapping;
  cudaIpcMemHandle_t handle{};
  gpu::check(cudaIpcGetMemHandle(&handle, mapping.memory.get()), "exporting a buffer");
  mapping.descriptor = Descriptor(memfd_create("opjudge-handle", MFD_CLOEXEC));
  if (write(mapping.descriptor.get(), &handle, sizeof handle) != sizeof handle)
    throw_errno("cannot pass on a buffer");
  return mapping;
}

// It cannot be made read-only, so the checksum alone guards the inputs.
Mapping import_mapping(const Descriptor& descriptor, std::size_t size, Sharing /*sharing*/) {
  cudaIpcMemHandle_t handle{};
  if (pread(descriptor.get(), &handle, sizeof handle, 0) != sizeof handle) throw_errno("cannot take over a buffer");
  void* memory = nullptr;
  gpu::check(cudaIpcOpenMemHandle(&memory, handle, cudaIpcMemLazyEnablePeerAccess), "importing a buffer");
  return {std::shared_ptr<std::byte>(static_cast<std::byte*>(memory),
                                     [](void* held) { static_cast<void>(cudaIpcCloseMemHandle(held)); }),
          size,
          {}};
}

}  // namespace opjudge::device
