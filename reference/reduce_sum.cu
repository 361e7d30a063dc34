// The default sum on a GPU: CUB, with its scratch memory kept between calls.
#include <cub/device/device_reduce.cuh>
#include <cuda/std/functional>
#include <optional>

#include "device_array.cuh"

template <class In, class Out>
class ReduceSumAlgorithm {
 public:
  void reduce(const In* in, Out* out, int n, Out init) {
    std::size_t bytes = 0;
    cub::DeviceReduce::Reduce(nullptr, bytes, in, out, n, ::cuda::std::plus<>{}, init);
    if (bytes > capacity_) scratch_.emplace(capacity_ = bytes);
    cub::DeviceReduce::Reduce(scratch_->data(), bytes, in, out, n, ::cuda::std::plus<>{}, init);
  }

  static const char* getImplementationStatus() { return "DEFAULT_REF_IMPL"; }

 private:
  std::optional<reference::DeviceArray<char>> scratch_;
  std::size_t capacity_ = 0;
};
