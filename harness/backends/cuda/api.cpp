// Checked calls into CUDA.
#include "harness/backends/cuda/api.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include "base/errors.hpp"
#include "harness/backends/device.hpp"

namespace opjudge::cuda {

void* symbol(const char* name) {
  static void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
  if (driver == nullptr) throw Unavailable("no NVIDIA driver is installed");
  return dlsym(driver, name);
}

void* required_symbol(const char* name) {
  void* function = symbol(name);
  if (function == nullptr) throw Unavailable(fmt::format("the NVIDIA driver is too old: it lacks {}", name));
  return function;
}

// The driver and the runtime number their errors alike.
void check(CUresult result, const char* doing) { check(static_cast<cudaError_t>(result), doing); }

}  // namespace opjudge::cuda
