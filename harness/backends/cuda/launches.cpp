// Hears of kernel launches through CUPTI's callbacks on the driver's functions.
#include "base/errors.hpp"
#include "harness/backends/kernel_launches.hpp"

#ifdef OPJUDGE_CUPTI
#include <execinfo.h>

#include <array>
#include <span>

#include "base/files.hpp"
#include "harness/backends/cuda/cupti.hpp"

namespace opjudge::device {
namespace {

// The first library on the stack, beyond the driver, that is no part of CUDA's own way to it.
std::string launching_library() {
  std::array<void*, 64> frames{};
  const int depth = backtrace(frames.data(), frames.size());
  bool beyond_callback = false;
  for (void* frame : std::span(frames).first(static_cast<std::size_t>(depth))) {
    Dl_info place{};
    if (dladdr(frame, &place) == 0) continue;
    const std::string name = fs::path(place.dli_fname).filename();
    const bool of_cuda =
        name.starts_with("libcuda.") || name.starts_with("libcudart") || name.starts_with("libcupti");
    if (beyond_callback && !of_cuda) return fs::absolute(place.dli_fname);
    beyond_callback |= of_cuda;
  }
  return "";
}

void CUPTIAPI on_launch(void* listener, CUpti_CallbackDomain /*domain*/, CUpti_CallbackId /*function*/,
                        const void* data) {
  const auto& call = *static_cast<const CUpti_CallbackData*>(data);
  if (call.callbackSite == CUPTI_API_ENTER && call.symbolName != nullptr)
    (*static_cast<LaunchListener*>(listener))(call.symbolName, launching_library);
}

}  // namespace

void listen_to_launches(LaunchListener listener) {
  static LaunchListener kept;
  kept = std::move(listener);
  CUpti_SubscriberHandle subscriber = nullptr;
  cupti::require(OPJUDGE_CUPTI_CALL(cuptiSubscribe)(&subscriber, on_launch, &kept));
  for (const CUpti_CallbackId function :
       {CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel, CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel_ptsz,
        CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx, CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx_ptsz,
        CUPTI_DRIVER_TRACE_CBID_cuLaunchCooperativeKernel, CUPTI_DRIVER_TRACE_CBID_cuLaunchCooperativeKernel_ptsz})
    cupti::require(OPJUDGE_CUPTI_CALL(cuptiEnableCallback)(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API, function));
}

}  // namespace opjudge::device
#else
void opjudge::device::listen_to_launches(LaunchListener /*listener*/) {  // NOLINT(performance-*)
  throw Unavailable("this opjudge was built with a toolkit that lacks CUPTI");
}
#endif
