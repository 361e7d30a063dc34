// The default sum on HIP.
#include "with_storage.hpp"

#include <rocprim/device/device_reduce.hpp>

template <class In, class Out>
class ReduceSumAlgorithm : public reference::WithStorage {
 public:
  void reduce(const In* in, Out* out, int n, Out init) {
    run([&](void* storage, std::size_t& bytes) {
      return rocprim::reduce(storage, bytes, in, out, init, static_cast<std::size_t>(n), rocprim::plus<Out>());
    });
  }
};
