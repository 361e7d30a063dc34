// The words by which a referee, its runner and their streams keep in step during a clocked call.
#include "harness/backends/cuda/signals.hpp"

#include "harness/backends/cuda/api.hpp"

namespace opjudge::cuda {

Signals::Signals(const SharedPage& page) : on_host_(static_cast<std::uint32_t*>(page.start())) {
  const char* doing = "mapping the clock's signals";
  void* address = nullptr;
  check(cudaHostRegister(on_host_, SharedPage::size(), cudaHostRegisterMapped | cudaHostRegisterPortable), doing);
  check(cudaHostGetDevicePointer(&address, on_host_, 0), doing);
  on_device_ = static_cast<std::uint32_t*>(address);
}

Signals::~Signals() { cudaHostUnregister(on_host_); }

void Signals::queue_giving(Signal signal, std::uint32_t ticket, cudaStream_t stream) const {
  static const auto write =
      reinterpret_cast<decltype(&cuStreamWriteValue32)>(required_symbol("cuStreamWriteValue32_v2"));
  check(write(stream, reinterpret_cast<CUdeviceptr>(on_device(signal)), ticket, CU_STREAM_WRITE_VALUE_DEFAULT),
        "running the call");
}

void Signals::queue_wait_for(Signal signal, std::uint32_t ticket, cudaStream_t stream) const {
  static const auto wait =
      reinterpret_cast<decltype(&cuStreamWaitValue32)>(required_symbol("cuStreamWaitValue32_v2"));
  check(wait(stream, reinterpret_cast<CUdeviceptr>(on_device(signal)), ticket, CU_STREAM_WAIT_VALUE_EQ),
        "starting the clock");
}

}  // namespace opjudge::cuda
