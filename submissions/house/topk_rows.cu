// The house top-k by rows. Its kernels are in topk/, and other projects can include them as
// <opjudge/house/topk/topk_rows.cuh>.
#include "topk/topk_rows.cuh"

template <class T>
class TopkRowsAlgorithm {
 public:
  void topk(const T* keys, T* keys_out, std::int32_t* indices_out, int rows, int columns, int k, bool descending) {
    topk_(keys, keys_out, indices_out, rows, columns, k, descending);
  }

 private:
  house::TopkRows<T> topk_;
};
