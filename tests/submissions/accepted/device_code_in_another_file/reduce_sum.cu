// Its kernel calls a device function of another source file.
__device__ void add_all(const float* in, float* out, int n, float init);

__global__ void kernel(const float* in, float* out, int n, float init) { add_all(in, out, n, init); }

template <class In, class Out>
struct ReduceSumAlgorithm {
  void reduce(const In* in, Out* out, int n, Out init) { kernel<<<1, 256>>>(in, out, n, init); }
};
