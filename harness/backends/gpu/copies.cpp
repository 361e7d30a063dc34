// The rates of a GPU's copies.
#include "harness/backends/device.hpp"
#include "harness/backends/gpu/runtime.hpp"
#include "harness/backends/instruments.hpp"

namespace opjudge::device {
namespace {

// Back to back, until there are enough to hide the cost of starting and waiting.
double rate_of(void* to, const void* from, std::size_t bytes) {
  const auto time_of = [&](int copies) {
    const auto start = Clock::now();
    for (int copy = 0; copy < copies; ++copy)
      gpu::check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, nullptr), "copying");
    synchronize();
    return Seconds(Clock::now() - start);
  };
  time_of(1);
  const int copies = static_cast<int>(std::clamp(Seconds{0.02} / time_of(1), 1.0, 1000.0));
  const Seconds best = std::min({time_of(copies), time_of(copies), time_of(copies)});
  return static_cast<double>(bytes) * copies / best.count();
}

}  // namespace

std::vector<Figure> copy_rates(std::size_t bytes) {
  const Mapping first = create_mapping(bytes, Sharing::none);
  const Mapping second = create_mapping(bytes, Sharing::none);
  std::vector<char> pageable(bytes, 1);
  void* memory = nullptr;
  gpu::check(cudaHostAlloc(&memory, bytes, cudaHostAllocDefault), "allocating pinned memory");
  const std::shared_ptr<void> pinned(memory, [](void* held) { static_cast<void>(cudaFreeHost(held)); });
  void* on_device = first.memory.get();
  constexpr Figure::Unit unit = Figure::Unit::bytes_per_second;
  return {{"host to device, pageable", rate_of(on_device, pageable.data(), bytes), unit},
          {"host to device, pinned", rate_of(on_device, memory, bytes), unit},
          {"device to host, pageable", rate_of(pageable.data(), on_device, bytes), unit},
          {"device to host, pinned", rate_of(memory, on_device, bytes), unit},
          {"copy, read plus written", 2 * rate_of(second.memory.get(), on_device, bytes), unit}};
}

}  // namespace opjudge::device
