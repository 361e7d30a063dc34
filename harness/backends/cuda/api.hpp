// Checked calls into CUDA. The driver is loaded at run time, so that the programs start on a machine without one.
#pragma once

#include <cuda.h>

#include <chrono>

#include "base/shared_word.hpp"
#include "harness/backends/gpu/runtime.hpp"

// A driver function by its unversioned name; throws Unavailable if this driver lacks it.
#define OPJUDGE_DRIVER(name) reinterpret_cast<decltype(&(name))>(::opjudge::cuda::required_symbol(#name))

namespace opjudge::cuda {

void* symbol(const char* name);  // null if it is absent
void* required_symbol(const char* name);

using gpu::check;
void check(CUresult result, const char* doing);

// How long the GPU is kept busy, so that the host has queued a call before its clock starts.
inline constexpr std::chrono::microseconds head_start{400};
// A runner that has just been woken has cold caches, and takes about 370 us to queue one cuBLAS product. Whatever
// it takes beyond the head start is in its time, so this leaves room for a host that is three times as slow.
inline constexpr std::chrono::microseconds head_start_after_waking{1000};
void queue_wait(std::chrono::nanoseconds duration);  // on the default stream

// A shared word that the default stream can write and wait for, with no kernel and so with no turn on the GPU.
// In the word after it, the runner's host says that the call is queued.
class CompletionFlag {
 public:
  explicit CompletionFlag(const SharedWord& word);
  CompletionFlag(const CompletionFlag&) = delete;
  CompletionFlag& operator=(const CompletionFlag&) = delete;
  ~CompletionFlag();

  void queue_write(std::uint32_t ticket) const;
  void queue_wait_for(std::uint32_t ticket) const;
  void set_queued(bool queued) const;
  const volatile std::uint32_t* queued_on_device() const;

 private:
  void* page_;
  CUdeviceptr address_ = 0;
};

}  // namespace opjudge::cuda
