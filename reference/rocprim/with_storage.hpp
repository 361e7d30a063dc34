// Calls a rocPRIM algorithm, with temporary storage that is kept between calls.
#pragma once

#include <hip/hip_runtime.h>

#include <iostream>  // rocPRIM 5 uses it, and does not include it
#include <optional>
#include <stdexcept>
#include <string>

#include "../device_array.cuh"

namespace reference {

inline void check(hipError_t result) {
  if (result != hipSuccess) throw std::runtime_error(std::string("rocPRIM: ") + hipGetErrorString(result));
}

class WithStorage {
 public:
  static const char* getImplementationStatus() { return "DEFAULT_REF_IMPL"; }

 protected:
  // Given no storage, algorithm(storage, bytes) only says how much it needs.
  template <class Algorithm>
  void run(Algorithm algorithm) {
    std::size_t bytes = 0;
    check(algorithm(nullptr, bytes));
    if (!storage_ || bytes > capacity_) storage_.emplace(capacity_ = bytes + 1);
    check(algorithm(storage_->data(), bytes));
  }

 private:
  std::optional<DeviceArray<char>> storage_;
  std::size_t capacity_ = 0;
};

}  // namespace reference
