// An exclusive lock on a file.
#include "base/file_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include "base/errors.hpp"

namespace opjudge {

Descriptor lock_file(const fs::path& path, bool wait) {
  fs::create_directories(path.parent_path());
  // NFS grants an exclusive lock only on a file that is open for writing.
  Descriptor file(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  while (!file || flock(file.get(), LOCK_EX | (wait ? 0 : LOCK_NB)) != 0) {
    if (file && errno == EWOULDBLOCK) return {};
    if (!file || errno != EINTR) throw_errno("cannot lock " + path.string());
  }
  return file;
}

}  // namespace opjudge
