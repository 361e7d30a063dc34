// Memory of the device being judged, for an operator's plug-in.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

namespace opjudge {

void* device_allocate(std::size_t bytes);
void device_free(void* memory) noexcept;

// Between any two of host and device, after all earlier work on the device.
void copy_bytes(void* to, const void* from, std::size_t bytes);

// Uninitialized device memory that lives as long as this object. It comes from a pool, so it is cheap.
template <class T>
class Scratch {
 public:
  explicit Scratch(std::size_t size) : data_(static_cast<T*>(device_allocate(size * sizeof(T)))), size_(size) {}
  Scratch(Scratch&& other) noexcept : data_(std::exchange(other.data_, nullptr)), size_(other.size_) {}
  Scratch& operator=(Scratch&& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    return *this;
  }
  ~Scratch() { device_free(data_); }

  T* data() const { return data_; }
  std::size_t size() const { return size_; }

 private:
  T* data_;
  std::size_t size_;
};

template <class T>
std::vector<T> to_host(const T* device, std::size_t size) {
  std::vector<T> host(size);
  copy_bytes(host.data(), device, size * sizeof(T));
  return host;
}

template <class T>
Scratch<T> to_device(const std::vector<T>& host) {
  Scratch<T> device(host.size());
  copy_bytes(device.data(), host.data(), host.size() * sizeof(T));
  return device;
}

}  // namespace opjudge
