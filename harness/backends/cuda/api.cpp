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

CompletionFlag::CompletionFlag(const SharedWord& word) : page_(word.page()) {
  void* address = nullptr;
  check(cudaHostRegister(page_, SharedWord::page_size(), cudaHostRegisterMapped), "mapping the completion flag");
  check(cudaHostGetDevicePointer(&address, page_, 0), "mapping the completion flag");
  address_ = reinterpret_cast<CUdeviceptr>(address);
}

CompletionFlag::~CompletionFlag() { cudaHostUnregister(page_); }

void CompletionFlag::queue_write(std::uint32_t ticket) const {
  static const auto write =
      reinterpret_cast<decltype(&cuStreamWriteValue32)>(required_symbol("cuStreamWriteValue32_v2"));
  check(write(nullptr, address_, ticket, CU_STREAM_WRITE_VALUE_DEFAULT), "running the call");
}

void CompletionFlag::set_queued(bool queued) const {
  static_cast<volatile std::uint32_t*>(page_)[1] = queued ? 1 : 0;
}

const volatile std::uint32_t* CompletionFlag::queued_on_device() const {
  return reinterpret_cast<const std::uint32_t*>(address_) + 1;
}

void CompletionFlag::queue_wait_for(std::uint32_t ticket) const {
  static const auto wait =
      reinterpret_cast<decltype(&cuStreamWaitValue32)>(required_symbol("cuStreamWaitValue32_v2"));
  check(wait(nullptr, address_, ticket, CU_STREAM_WAIT_VALUE_EQ), "starting the second clock");
}

}  // namespace opjudge::cuda
