// Device memory for the default implementations.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <new>

namespace reference {

template <class T>
class DeviceArray {
 public:
  template <class Size>
  explicit DeviceArray(Size size) {
    if (cudaMalloc(&data_, static_cast<std::size_t>(size) * sizeof(T)) != cudaSuccess) throw std::bad_alloc();
  }
  DeviceArray(const DeviceArray&) = delete;
  DeviceArray& operator=(const DeviceArray&) = delete;
  ~DeviceArray() { static_cast<void>(cudaFree(data_)); }

  T* data() const { return data_; }

 private:
  T* data_ = nullptr;
};

template <class T>
void copy(T* to, const T* from, int count) {
  static_cast<void>(cudaMemcpy(to, from, static_cast<std::size_t>(count) * sizeof(T), cudaMemcpyDeviceToDevice));
}

}  // namespace reference
