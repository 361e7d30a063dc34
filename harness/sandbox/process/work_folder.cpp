// A temporary folder that is cleared away even after SIGKILL.
#include "harness/sandbox/process/work_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include "harness/sandbox/process/layout.hpp"

namespace opjudge {
namespace {

Descriptor locked(const fs::path& folder, int how) {
  Descriptor descriptor(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC | O_NOFOLLOW));
  return descriptor && flock(descriptor.get(), how) == 0 ? std::move(descriptor) : Descriptor();
}

}  // namespace

WorkFolder::WorkFolder() {
  const fs::path parent = layout::work();
  fs::create_directories(parent);
  const Descriptor turn = locked(parent, LOCK_EX);  // nobody may sweep between our making and our locking
  for (const fs::path& other : visible_children(parent)) {
    std::error_code in_use;
    if (const Descriptor abandoned = locked(other, LOCK_EX | LOCK_NB)) fs::remove_all(other, in_use);
  }
  lock_ = locked(folder_.emplace(parent).path(), LOCK_EX);
}

}  // namespace opjudge
