// Counts what a GPU sends to the host.
#include "harness/backends/cuda/host_link.hpp"

#include <cmath>

#include "harness/backends/cuda/nvml.hpp"

namespace opjudge::cuda {
namespace {

// nvmlFieldValue_t, asking for NVML_FI_DEV_PCIE_COUNT_TX_BYTES.
struct SentBytes {
  unsigned field = 197, scope = 0;
  long long timestamp = 0, latency = 0;
  int type = 0, status = 0;
  std::uint64_t value = 0;
};

// The clock's own polling and the commands' traffic, which come to 20 to 60 KB in a call.
constexpr std::uint32_t background_bytes = 128U << 10U;

}  // namespace

// A lane carries about 1 GB/s in the third generation of PCIe, and each generation doubles that.
HostLink::HostLink(const std::string& identity) : card_(nvml_card(identity)) {
  unsigned generation = 0;
  unsigned lanes = 0;
  if (card_ != nullptr && nvml("nvmlDeviceGetMaxPcieLinkGeneration", card_, &generation) == 0 &&
      nvml("nvmlDeviceGetMaxPcieLinkWidth", card_, &lanes) == 0)
    bytes_per_microsecond_ = std::ldexp(1000.0 * lanes, static_cast<int>(generation) - 3);
}

std::optional<std::uint32_t> HostLink::sent() const {
  SentBytes answer;
  if (bytes_per_microsecond_ == 0 || nvml("nvmlDeviceGetFieldValues", card_, 1, &answer) != 0 || answer.status != 0)
    return std::nullopt;
  return static_cast<std::uint32_t>(answer.value);
}

Microseconds HostLink::time_to_send_since(std::optional<std::uint32_t> sent_before) const {
  const std::optional<std::uint32_t> sent_now = sent_before ? sent() : std::nullopt;
  if (!sent_before || !sent_now) return {};
  const std::uint32_t bytes = *sent_now - *sent_before;
  return Microseconds{bytes > background_bytes ? (bytes - background_bytes) / bytes_per_microsecond_ : 0};
}

}  // namespace opjudge::cuda
