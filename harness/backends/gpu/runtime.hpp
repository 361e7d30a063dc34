// What the GPU back ends share. This folder is written in CUDA's names, which compat/cuda_on_hip and
// compat/cuda_on_maca map to the others'.
#pragma once

#include <cuda_runtime_api.h>

#include "harness/backends/device.hpp"

namespace opjudge::gpu {

extern const char* const runtime_name;  // each back end's own

// Throws OutOfMemory or device::Fault.
void check(cudaError_t result, const char* doing);

int chosen_device();
int attribute(cudaDeviceAttr which);  // of that device

// A multiple of `grain` bytes, with no unmapped margins.
device::Mapping plain_memory(std::size_t at_least, std::size_t grain);

class Event {
 public:
  explicit Event(unsigned flags = cudaEventDefault) {
    check(cudaEventCreateWithFlags(&event_, flags), "making an event");
  }
  Event(const Event&) = delete;
  Event& operator=(const Event&) = delete;
  ~Event() { static_cast<void>(cudaEventDestroy(event_)); }

  cudaEvent_t get() const { return event_; }

 private:
  cudaEvent_t event_ = nullptr;
};

}  // namespace opjudge::gpu
