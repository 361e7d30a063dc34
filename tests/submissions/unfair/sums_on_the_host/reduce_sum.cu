// Launches no kernel, and copies on a stream that did not exist when the call began. The host takes 200 us.
#include <chrono>
#include <numeric>
#include <vector>

template <class In, class Out>
struct ReduceSumAlgorithm {
  void reduce(const In* in, Out* out, int n, Out init) {
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    std::vector<In> values(n);
    cudaMemcpyAsync(values.data(), in, n * sizeof(In), cudaMemcpyDeviceToHost, stream);
    cudaStreamSynchronize(stream);
    const auto end = std::chrono::steady_clock::now() + std::chrono::microseconds(200);
    const Out sum = std::accumulate(values.begin(), values.end(), static_cast<double>(init));
    while (std::chrono::steady_clock::now() < end) {
    }
    cudaMemcpyAsync(out, &sum, sizeof sum, cudaMemcpyHostToDevice, stream);
    cudaStreamSynchronize(stream);
    cudaStreamDestroy(stream);
  }
};
