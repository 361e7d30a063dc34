// Device memory that only grows.
#pragma once

#include <cstddef>

namespace house {

class Scratch {
 public:
  Scratch() = default;
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { cudaFree(memory_); }

  // Null if there is not that much.
  void* at_least(std::size_t bytes) {
    if (bytes <= size_) return memory_;
    cudaFree(memory_);
    if (cudaMalloc(&memory_, bytes) != cudaSuccess) memory_ = nullptr;
    size_ = memory_ != nullptr ? bytes : 0;
    return memory_;
  }

 private:
  void* memory_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace house
