// Preloaded, it makes `close` fail for the files written under a folder named $FAILING_CLOSE, as NFS does when a
// quota is full.
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

extern "C" int close(int fd) {
  std::array<char, 32> link{};
  std::array<char, 4096> path{};
  static_cast<void>(std::snprintf(link.data(), link.size(), "/proc/self/fd/%d", fd));
  const char* folder = std::getenv("FAILING_CLOSE");
  const bool fails = folder != nullptr && readlink(link.data(), path.data(), path.size() - 1) > 0 &&
                     std::strstr(path.data(), folder) != nullptr &&
                     std::strstr(path.data(), ".partial-") != nullptr;
  const auto result = static_cast<int>(syscall(SYS_close, fd));
  if (fails) errno = EDQUOT;
  return fails ? -1 : result;
}
