// Right and slow: each thread sums its share, and adds that to the output atomically.
__global__ void add_up(const float* in, float* out, unsigned n, float init) {
  const unsigned first = blockIdx.x * blockDim.x + threadIdx.x;
  float total = first == 0 ? init : 0;
  for (unsigned i = first; i < n; i += gridDim.x * blockDim.x) total += in[i];
  atomicAdd(out, total);
}

template <class In, class Out>
class ReduceSumAlgorithm {
 public:
  void reduce(const In* in, Out* out, int n, Out init) {
    cudaMemsetAsync(out, 0, sizeof(Out));
    add_up<<<128, 256>>>(in, out, n, init);
  }
};
