// Counts what a GPU sends to the host. Its copy engines work whoever has the GPU, so no kernel can see them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/quantity.hpp"

namespace opjudge::cuda {

class HostLink {
 public:
  explicit HostLink(const std::string& identity);

  // In bytes, modulo 2^32. None where the driver does not count them.
  std::optional<std::uint32_t> sent() const;
  // The least time in which the link carries what has been sent since then.
  Microseconds time_to_send_since(std::optional<std::uint32_t> sent_before) const;

 private:
  void* card_;
  double bytes_per_microsecond_ = 0;
};

}  // namespace opjudge::cuda
