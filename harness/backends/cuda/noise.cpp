// The state of an NVIDIA GPU, and what makes its times unsteady.
#include <fmt/format.h>

#include <optional>

#include "harness/backends/cuda/host_link.hpp"
#include "harness/backends/cuda/nvml.hpp"
#include "harness/backends/device.hpp"
#include "harness/backends/instruments.hpp"

namespace opjudge::device {
namespace {

using cuda::nvml;

constexpr int nvml_list_too_short = 7;

std::optional<std::string> throttling(void* card) {
  unsigned long long reasons = 0;
  if (nvml("nvmlDeviceGetCurrentClocksThrottleReasons", card, &reasons) != 0) return std::nullopt;
  Strings causes;
  for (const auto& [bits, cause] : {std::pair{0x84U, "power"}, {0x60U, "heat"}, {0x08U, "hardware"}}) {
    if ((reasons & bits) != 0) causes.emplace_back(cause);
  }
  return causes.empty() ? "none" : join(causes, " and ");
}

}  // namespace

std::vector<Figure> vitals(const DeviceFacts& facts) {
  using Unit = Figure::Unit;
  std::vector<Figure> figures{
      {"memory in use", static_cast<double>(count_of(facts.memory) - count_of(free_memory())), Unit::bytes}};
  void* card = cuda::nvml_card(facts.identity);
  if (card == nullptr) return figures;
  unsigned value = 0;
  if (nvml("nvmlDeviceGetClockInfo", card, 1, &value) == 0)
    figures.push_back({"clock now", static_cast<double>(value), Unit::megahertz});
  if (nvml("nvmlDeviceGetTemperature", card, 0, &value) == 0)
    figures.push_back({"temperature", static_cast<double>(value), Unit::celsius});
  if (nvml("nvmlDeviceGetPowerUsage", card, &value) == 0) figures.push_back({"power", value / 1000.0, Unit::watts});
  if (const std::optional<std::string> causes = throttling(card))
    figures.push_back({.name = "throttling", .text = *causes});
  return figures;
}

std::vector<Diagnostic> sources_of_noise(const DeviceFacts& facts) {
  void* card = cuda::nvml_card(facts.identity);
  if (card == nullptr) {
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
  if (const std::optional<std::string> causes = throttling(card))
    found.push_back(
        {"throttling", *causes,
         causes == "none" ? "" : "check the card's cooling and power with `nvidia-smi -q -d PERFORMANCE`"});
  if (!cuda::HostLink(facts.identity).sent())
    found.push_back({"copies to the host", "not counted by this driver",
                     "update the driver; a cheat could move some of a call's work to the host unseen"});
  return found;
}

}  // namespace opjudge::device
