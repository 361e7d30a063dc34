// What a GPU says of itself.
#include "harness/backends/gpu/runtime.hpp"
#include "harness/backends/instruments.hpp"

namespace opjudge::device {

std::vector<Figure> describe() {
  using Unit = Figure::Unit;
  const auto number = [](cudaDeviceAttr which) { return static_cast<double>(gpu::attribute(which)); };
  return {{"multiprocessors", number(cudaDevAttrMultiProcessorCount)},
          {"clock", number(cudaDevAttrClockRate) / 1000, Unit::megahertz},
          {"memory clock", number(cudaDevAttrMemoryClockRate) / 1000, Unit::megahertz},
          {"memory bus bits", number(cudaDevAttrGlobalMemoryBusWidth)},
          {"shared memory per multiprocessor", number(cudaDevAttrMaxSharedMemoryPerMultiprocessor), Unit::bytes},
          {"threads per multiprocessor", number(cudaDevAttrMaxThreadsPerMultiProcessor)}};
}

}  // namespace opjudge::device
