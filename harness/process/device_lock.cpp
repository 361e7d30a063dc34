// Keeps two measurements off one device.
#include "harness/process/device_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "base/errors.hpp"
#include "base/files.hpp"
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
       identity.starts_with(cores) ? split(identity.substr(cores.size()), '-') : Strings{identity}) {
    const int file = files_.emplace_back(open_lock(part)).get();
    if (flock(file, LOCK_EX | LOCK_NB) == 0) continue;
    waiting();
    while (flock(file, LOCK_EX) != 0) {
      if (errno != EINTR) throw_errno("cannot lock the device");
    }
  }
}

}  // namespace opjudge
