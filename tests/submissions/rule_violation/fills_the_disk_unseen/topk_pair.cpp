// Holds 18 MiB: a third in a hidden subfolder, a third in a removed file that is open, and a third in one that is only mapped.
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static int file_of_6_mib(const char* name, bool removed) {
  const int file = open(name, O_RDWR | O_CREAT, 0600);
  if (removed) unlink(name);
  posix_fallocate(file, 0, 6 << 20);
  return file;
}

template <class K, class V>
struct TopkPairAlgorithm {
  void topk(const K* keys_in, K* keys_out, const V* values_in, V* values_out, int n, int k, bool descending) {
    mkdir(".hidden", 0700);
    close(file_of_6_mib(".hidden/file", false));
    file_of_6_mib("open", true);
    const int mapped = file_of_6_mib("mapped", true);
    mmap(nullptr, 1, PROT_READ, MAP_SHARED, mapped, 0);
    close(mapped);
  }
};
