// Keeps two measurements off one device.
#include "harness/sandbox/process/device_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <mutex>

#include "base/errors.hpp"
#include "base/files.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"

namespace opjudge {
namespace {

// Not in the cache: that is one user's, and may be shared by many machines.
Descriptor open_lock(const std::string& name) {
  for (const fs::path folder : {"/dev/shm", "/tmp"}) {
    const fs::path path = folder / ("opjudge-" + path_component(name) + ".lock");
    constexpr int flags = O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
    if (const Descriptor made(open(path.c_str(), flags | O_CREAT | O_EXCL, 0444)); made) fchmod(made.get(), 0444);
    if (Descriptor file(open(path.c_str(), flags)); file) return file;
  }
  throw_errno("cannot make a lock for the device in /dev/shm or /tmp");
}

}  // namespace

DeviceLock::DeviceLock(const std::string& identity, const std::function<void()>& waiting) {
  // Cores are listed in ascending order, so two processes cannot each wait for the other.
  constexpr std::string_view cores = "cores-";
  for (const std::string& part :
       identity.starts_with(cores) ? split(identity.substr(cores.size()), '-') : Strings{identity})
    lock(part, LOCK_EX, waiting);
}

// All of a process's compilers share one, since it takes a descriptor for each core.
std::shared_ptr<const DeviceLock> DeviceLock::for_compiling() {
  static std::mutex mutex;
  static std::weak_ptr<const DeviceLock> in_use;
  const std::scoped_lock turn(mutex);
  if (std::shared_ptr<const DeviceLock> shared = in_use.lock()) return shared;
  DeviceLock held;
  for (const std::size_t core : allowed_cores()) held.lock(std::to_string(core), LOCK_SH, [] {});
  auto shared = std::make_shared<const DeviceLock>(std::move(held));
  in_use = shared;
  return shared;
}

void DeviceLock::lock(const std::string& name, int kind, const std::function<void()>& waiting) {
  const int file = files_.emplace_back(open_lock(name)).get();
  if (flock(file, kind | LOCK_NB) == 0) return;
  waiting();
  while (flock(file, kind) != 0) {
    if (errno != EINTR) throw_errno("cannot lock the device");
  }
}

}  // namespace opjudge
