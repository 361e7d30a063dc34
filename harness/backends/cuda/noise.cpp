// What makes times on an NVIDIA GPU unsteady. Some toolkits lack nvml.h, so NVML is called by name.
#include <dlfcn.h>
#include <fmt/format.h>

#include "harness/backends/instruments.hpp"

namespace opjudge::device {
namespace {

constexpr int nvml_absent = -1;
constexpr int nvml_list_too_short = 7;
constexpr unsigned long long slowdowns = 0xec;  // the power cap, and the thermal and hardware slowdowns

template <class... Arguments>
int nvml(const char* name, Arguments... arguments) {
  static void* const library = dlopen("libnvidia-ml.so.1", RTLD_NOW);
  void* function = library != nullptr ? dlsym(library, name) : nullptr;
  return function != nullptr ? reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) : nvml_absent;
}

}  // namespace

std::vector<Diagnostic> sources_of_noise(const DeviceFacts& facts) {
  void* card = nullptr;
  if (nvml("nvmlInit_v2") != 0 || nvml("nvmlDeviceGetHandleByUUID", facts.identity.c_str(), &card) != 0) {
    return {{"other users", "unknown, since NVML does not answer",
             "make libnvidia-ml.so.1 available, or look with nvidia-smi"}};
  }
  std::vector<Diagnostic> found;
  unsigned users = 0;
  if (const int status = nvml("nvmlDeviceGetComputeRunningProcesses_v3", card, &users, static_cast<void*>(nullptr));
      status == 0 || status == nvml_list_too_short) {
    const unsigned others = std::max(users, 1U) - 1;
    found.push_back({"other users",
                     others == 0 ? "none" : fmt::format("{} more processes have the GPU open", others),
                     others == 0 ? "" : "give the judge a GPU of its own; nvidia-smi names them"});
  }
  if (unsigned long long reasons = 0; nvml("nvmlDeviceGetCurrentClocksThrottleReasons", card, &reasons) == 0) {
    const bool slowed = (reasons & slowdowns) != 0;
    found.push_back({"throttling",
                     slowed ? fmt::format("the clocks are held down (reasons {:#x})", reasons) : "none",
                     slowed ? "check the card's cooling and power with `nvidia-smi -q -d PERFORMANCE`" : ""});
  }
  return found;
}

}  // namespace opjudge::device
