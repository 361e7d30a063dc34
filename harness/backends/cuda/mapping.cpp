// Shared memory on an NVIDIA GPU: cuMemCreate handles, passed as descriptors.
#include <fcntl.h>

#include "harness/backends/cuda/api.hpp"
#include "harness/backends/device.hpp"

namespace opjudge::device {
namespace {

using cuda::check;

// Unmapped on either side of a buffer. It is a multiple of every granularity, and keeps large pages aligned.
constexpr std::size_t margin = std::size_t{512} << 20U;

CUmemLocation here() {
  CUmemLocation location{};
  location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  location.id = gpu::chosen_device();
  return location;
}

// A mapping keeps the memory alive, so the handle is needed only until then.
struct Handle {
  CUmemGenericAllocationHandle value = 0;

  Handle() = default;
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() {
    if (value != 0) release(value);
  }

  decltype(&cuMemRelease) release = OPJUDGE_DRIVER(cuMemRelease);
};

std::shared_ptr<std::byte> map(const Handle& handle, std::size_t size, CUmemAccess_flags access) {
  CUdeviceptr reserved = 0;
  check(OPJUDGE_DRIVER(cuMemAddressReserve)(&reserved, size + 2 * margin, 0, 0, 0), "reserving addresses");
  const CUdeviceptr address = reserved + margin;
  std::shared_ptr<std::byte> memory(reinterpret_cast<std::byte*>(address), [=](std::byte*) {
    OPJUDGE_DRIVER(cuMemUnmap)(address, size);
    OPJUDGE_DRIVER(cuMemAddressFree)(reserved, size + 2 * margin);
  });
  check(OPJUDGE_DRIVER(cuMemMap)(address, size, 0, handle.value, 0), "mapping a buffer");
  const CUmemAccessDesc rights{here(), access};
  check(OPJUDGE_DRIVER(cuMemSetAccess)(address, size, &rights, 1), "mapping a buffer");
  return memory;
}

}  // namespace

Mapping create_mapping(std::size_t at_least, Sharing sharing) {
  if (sharing == Sharing::none || sharing == Sharing::exact)
    return gpu::plain_memory(at_least, sharing == Sharing::exact ? 1 : 256);
  CUmemAllocationProp kind{};
  kind.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  kind.requestedHandleTypes = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;
  kind.location = here();
  std::size_t grain = 0;
  check(OPJUDGE_DRIVER(cuMemGetAllocationGranularity)(&grain, &kind, CU_MEM_ALLOC_GRANULARITY_RECOMMENDED),
        "sizing a buffer");
  const std::size_t size = (at_least + grain - 1) / grain * grain;
  Handle handle;
  check(OPJUDGE_DRIVER(cuMemCreate)(&handle.value, size, &kind, 0), "allocating a buffer");
  int number = -1;
  check(OPJUDGE_DRIVER(cuMemExportToShareableHandle)(&number, handle.value, kind.requestedHandleTypes, 0),
        "exporting a buffer");
  Descriptor descriptor(number);
  fcntl(number, F_SETFD, FD_CLOEXEC);
  return {map(handle, size, CU_MEM_ACCESS_FLAGS_PROT_READWRITE), size, std::move(descriptor)};
}

Mapping import_mapping(const Descriptor& descriptor, std::size_t size, Sharing sharing) {
  Handle handle;
  void* number = reinterpret_cast<void*>(static_cast<std::intptr_t>(descriptor.get()));
  check(OPJUDGE_DRIVER(cuMemImportFromShareableHandle)(&handle.value, number,
                                                       CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR),
        "importing a buffer");
  const auto access =
      sharing == Sharing::writable ? CU_MEM_ACCESS_FLAGS_PROT_READWRITE : CU_MEM_ACCESS_FLAGS_PROT_READ;
  return {map(handle, size, access), size, {}};
}

}  // namespace opjudge::device
