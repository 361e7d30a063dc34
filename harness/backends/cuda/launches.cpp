// Hears of kernel launches, copies and waits through CUPTI's callbacks on the driver's functions.
#include "base/errors.hpp"
#include "harness/backends/kernel_launches.hpp"

#ifdef OPJUDGE_CUPTI
#include <execinfo.h>

#include <array>
#include <optional>
#include <span>
#include <string_view>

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

bool launches_kernel(std::string_view function) {
  return function.starts_with("cuLaunchKernel") || function == "cuLaunchCooperativeKernel" ||
         function == "cuLaunchCooperativeKernel_ptsz";
}

std::optional<HostStep> step_of(std::string_view function) {
  if (launches_kernel(function) || function.starts_with("cuMemset")) return HostStep::other;
  if (function.starts_with("cuMemcpy") || function.starts_with("cuGraphLaunch")) return HostStep::copy;
  if (function.starts_with("cuStreamBeginCapture")) return HostStep::copy;  // a fence would spoil the capture
  if (function.starts_with("cuStreamSynchronize") || function.starts_with("cuCtxSynchronize"))
    return HostStep::wait;
  return std::nullopt;
}

void CUPTIAPI on_driver_call(void* context, CUpti_CallbackDomain /*domain*/, CUpti_CallbackId /*function*/,
                             const void* data) {
  const auto& listener = *static_cast<const LaunchListener*>(context);
  const auto& call = *static_cast<const CUpti_CallbackData*>(data);
  if (call.callbackSite == CUPTI_API_EXIT) {
    if (const std::optional<HostStep> step = step_of(call.functionName)) listener.after_step(*step);
  } else if (listener.before_kernel && launches_kernel(call.functionName) && call.symbolName != nullptr) {
    listener.before_kernel(call.symbolName, launching_library);
  }
}

CUpti_SubscriberHandle subscriber = nullptr;

}  // namespace

void listen_to_launches(LaunchListener listener) {
  static LaunchListener kept;
  kept = std::move(listener);
  cupti::require(OPJUDGE_CUPTI_CALL(cuptiSubscribe)(&subscriber, on_driver_call, &kept));
  pause_listening(false);
}

void pause_listening(bool is_paused) {
  const auto enable = OPJUDGE_CUPTI_CALL(cuptiEnableCallback);
  const auto find_name = OPJUDGE_CUPTI_CALL(cuptiGetCallbackName);
  for (CUpti_CallbackId function = 1; function < CUPTI_DRIVER_TRACE_CBID_SIZE; ++function) {
    const char* name = nullptr;
    if (find_name(CUPTI_CB_DOMAIN_DRIVER_API, function, &name) != CUPTI_SUCCESS || !step_of(name)) continue;
    cupti::require(enable(is_paused ? 0 : 1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API, function));
  }
}

}  // namespace opjudge::device
#else
void opjudge::device::listen_to_launches(LaunchListener /*listener*/) {  // NOLINT(performance-*)
  throw Unavailable("this opjudge was built with a toolkit that lacks CUPTI");
}
void opjudge::device::pause_listening(bool /*is_paused*/) {}
#endif
