// Shared memory on the CPU: sealed memfds.
#include <fcntl.h>
#include <sys/mman.h>

#include "base/errors.hpp"
#include "harness/backends/device.hpp"

namespace opjudge::device {
namespace {

constexpr std::size_t margin = std::size_t{2} << 20U;

std::shared_ptr<std::byte> map(const Descriptor& file, std::size_t size, int protection) {
  void* reserved = mmap(nullptr, size + 2 * margin, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (reserved == MAP_FAILED) throw_errno("cannot reserve addresses for a buffer");
  std::shared_ptr<std::byte> memory(static_cast<std::byte*>(reserved) + margin,
                                    [=](std::byte*) { munmap(reserved, size + 2 * margin); });
  // Populated now, so that no page fault falls inside a timed call.
  if (mmap(memory.get(), size, protection, MAP_SHARED | MAP_FIXED | MAP_POPULATE, file.get(), 0) == MAP_FAILED) {
    throw_errno("cannot map a buffer");
  }
  return memory;
}

}  // namespace

Mapping create_mapping(std::size_t at_least, Sharing sharing) {
  if (sharing == Sharing::exact) {
    void* memory = nullptr;
    if (posix_memalign(&memory, 256, at_least) != 0) throw std::bad_alloc();
    return {std::shared_ptr<std::byte>(static_cast<std::byte*>(memory), std::free), at_least, {}};
  }
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  const std::size_t size = (at_least + page - 1) / page * page;
  Descriptor file(memfd_create("opjudge-buffer", MFD_CLOEXEC | MFD_ALLOW_SEALING));
  if (!file) throw_errno("cannot make a shared buffer");
  if (fallocate(file.get(), 0, 0, static_cast<off_t>(size)) != 0) {
    throw OutOfMemory("cannot allocate " + format_bytes(Bytes{size}) + " of host memory");
  }
  std::shared_ptr<std::byte> memory = map(file, size, PROT_READ | PROT_WRITE);
  // A shrunken file would kill the referee with SIGBUS. After FUTURE_WRITE only the mapping above can write.
  const int seals =
      F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL | (sharing == Sharing::read_only ? F_SEAL_FUTURE_WRITE : 0);
  if (fcntl(file.get(), F_ADD_SEALS, seals) != 0) throw_errno("cannot seal a shared buffer");
  return {std::move(memory), size, std::move(file)};
}

Mapping import_mapping(const Descriptor& descriptor, std::size_t size, Sharing sharing) {
  return {map(descriptor, size, sharing == Sharing::writable ? PROT_READ | PROT_WRITE : PROT_READ), size, {}};
}

}  // namespace opjudge::device
