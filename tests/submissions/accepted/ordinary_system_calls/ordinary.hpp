// What ordinary programs do with their own threads, files and stacks. Anything that fails throws or asserts.
#include <fcntl.h>
#include <pthread.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cassert>
#include <filesystem>
#include <fstream>
#include <future>
#include <thread>

inline void pin_threads() {
  cpu_set_t one, seen;
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  std::promise<void> pinned;
  std::thread worker([&] { pinned.get_future().wait(), sched_getaffinity(0, sizeof seen, &seen); });
  assert(pthread_setaffinity_np(worker.native_handle(), sizeof one, &one) == 0);
  pinned.set_value(), worker.join();
  assert(CPU_EQUAL(&one, &seen));

  pthread_attr_t attributes;
  pthread_t born_pinned;
  pthread_attr_init(&attributes), pthread_attr_setaffinity_np(&attributes, sizeof one, &one);
  assert(pthread_create(&born_pinned, &attributes, [](void*) -> void* { return nullptr; }, nullptr) == 0);
  pthread_join(born_pinned, nullptr);
}

inline void keep_files() {
  namespace fs = std::filesystem;
  fs::create_directories("plans/new");
  const int draft = creat("plans/new/plan", 0644);
  assert(flock(draft, LOCK_EX) == 0 && write(draft, "7", 1) == 1 && fsync(draft) == 0 && close(draft) == 0);
  fs::rename("plans/new/plan", "plans/new/best");
  fs::copy_file("plans/new/best", "best");
  assert(fs::remove_all("plans") == 3);
  assert(std::ifstream("best").get() == '7');

  // Memory backed by a file that has lost its name.
  char name[] = "spill-XXXXXX";
  const int spill = mkstemp(name);
  assert(unlink(name) == 0 && posix_fallocate(spill, 0, 1 << 20) == 0);
  assert(mmap(nullptr, 1 << 20, PROT_WRITE, MAP_SHARED, spill, 0) != MAP_FAILED && close(spill) == 0);
}

__attribute__((noinline)) inline void use_a_large_stack() {
  volatile char array[48 << 20];
  array[0] = 1;
  array[sizeof array - 1] = 1;
}

inline void do_ordinary_things() {
  pin_threads();
  keep_files();
  use_a_large_stack();
  std::thread(use_a_large_stack).join();
}
